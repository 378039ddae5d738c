import { encodedHex, highSurrogate } from '../conversions/binary.ts';
import { failureOf, invalid } from '../failures.ts';
import type { Term } from '../steps.ts';
import { hasNoPairs, isAscii, sliceUnits, spread, unitLength } from '../utf16.ts';
import { type Call, countOf, type Implementations } from './call.ts';

/** One careless count would otherwise exhaust the memory of the whole run. */
const mostReplicatedBytes = 16_000_000;

function length(_: Call, value: Term): string {
  const { sql, type } = value;
  if (type.kind === 'DT_IMAGE') return `octet_length(${sql})`;
  if (type.kind === 'DT_NTEXT') return `2 * ${unitLength(sql)}`;
  if (type.kind !== 'DT_TEXT') return unitLength(sql);
  return `CASE WHEN ${isAscii(sql)} THEN strlen(${sql}) ELSE strlen(${encodedHex(value)}) // 2 END`;
}

function findString(call: Call, text: Term, sought: Term, occurrence: Term): string {
  const nth = countOf(call, occurrence, 'occurrence', 1);
  const pieces = call.steps.name(`string_split(${text.sql}, ${sought.sql})`);
  const before = call.steps.name(
    `list_reduce(${pieces}[1:${nth}], lambda start, piece: start || ${sought.sql} || piece)`,
  );
  const isMissing = `${sought.sql} = '' OR len(${pieces}) <= ${nth}`;
  return `CASE WHEN ${text.sql} IS NULL OR ${sought.sql} IS NULL OR ${nth} IS NULL THEN NULL WHEN ${isMissing} THEN 0 ELSE ${unitLength(before)} + 1 END::INTEGER`;
}

function tokensOf({ steps, name }: Call, text: Term, delimiters: Term): string {
  const set = delimiters.sql;
  steps.check(`${set} = '' AND ${text.sql} IS NOT NULL`, invalid(`${name} needs at least one delimiter.`, delimiters));
  const unified = `translate(${text.sql}, ${set}, repeat(left(${set}, 1), length(${set})))`;
  return steps.name(`list_filter(string_split(${unified}, left(${set}, 1)), lambda token: token <> '')`);
}

function token(call: Call, text: Term, delimiters: Term, occurrence: Term): string {
  const tokens = tokensOf(call, text, delimiters);
  const nth = countOf(call, occurrence, 'occurrence', 1);
  return `CASE WHEN ${nth} > len(${tokens}) THEN '' ELSE ${tokens}[${nth}] END`;
}

function tokenCount(call: Call, text: Term, delimiters: Term): string {
  return `(len(${tokensOf(call, text, delimiters)}) + (${text.sql} = '')::INTEGER)::INTEGER`;
}

function replicate(call: Call, text: Term, count: Term): string {
  const times = countOf(call, count, 'count', 0);
  const fits = `strlen(${text.sql}) * ${times} <= ${mostReplicatedBytes}`;
  const reason = `The result of REPLICATE would be longer than ${mostReplicatedBytes / 1e6} MB.`;
  call.steps.check(`NOT ${fits}`, failureOf('overflow', reason, count));
  return `CASE WHEN ${fits} THEN repeat(${text.sql}, if(${text.sql} = '', 0, ${times})) END`;
}

/** A slice through the middle of a character loses that character, which is a truncation. */
function sliced({ steps, name }: Call, text: Term, slice: (sql: string) => string): string {
  const { sql } = text;
  return steps.hoping([`${sql} IS NULL`, hasNoPairs(sql)], slice(sql), () => {
    const kept = steps.name(sliceUnits(sql, slice));
    const reason = `${name} would cut a character in two. One such as an emoji counts as two, so move the cut by one.`;
    const isCut = `${unitLength(kept)} < length(${slice(spread(sql))})`;
    steps.checkCases([[hasNoPairs(sql)], [isCut, failureOf('truncation', reason, text)]]);
    return kept;
  });
}

function takeEnd(call: Call, end: 'left' | 'right', text: Term, count: Term): string {
  const units = countOf(call, count, 'length', 0);
  return sliced(call, text, (sql) => `${end}(${sql}, ${units})`);
}

function substring(call: Call, text: Term, start: Term, count: Term): string {
  const [from, units] = [countOf(call, start, 'start', 1), countOf(call, count, 'length', 0)];
  return sliced(call, text, (sql) => `substring(${sql}, ${from}, ${units})`);
}

export const stringFunctions: Implementations = {
  // Beyond U+FFFF, the first unit is the high half of a pair.
  CODEPOINT: (_, { sql }) =>
    `CASE WHEN unicode(${sql}) > 65535 THEN ${highSurrogate(sql)} WHEN ${sql} <> '' THEN unicode(${sql}) END::USMALLINT`,
  FINDSTRING: findString,
  HEX: (_, { sql }) => `CASE WHEN ${sql} < 0 THEN hex(${sql}::BIT::BLOB) ELSE hex(${sql}::UBIGINT) END`,
  LEFT: (call, text, count) => takeEnd(call, 'left', text, count),
  LEN: (call, value) => `(${length(call, value)})::INTEGER`,
  LOWER: (_, { sql }) => `lower(${sql})`,
  LTRIM: (_, { sql }) => `ltrim(${sql}, ' ')`,
  REPLACE: (_, text, sought, replacement) => `replace(${text.sql}, ${sought.sql}, ${replacement.sql})`,
  REPLICATE: replicate,
  // DuckDB's reverse keeps a letter and its combining marks in order.
  REVERSE: (_, { sql }) =>
    `CASE WHEN ${isAscii(sql)} THEN reverse(${sql}) ELSE array_to_string(list_reverse(string_split(${sql}, '')), '') END`,
  RIGHT: (call, text, count) => takeEnd(call, 'right', text, count),
  RTRIM: (_, { sql }) => `rtrim(${sql}, ' ')`,
  SUBSTRING: substring,
  TOKEN: token,
  TOKENCOUNT: tokenCount,
  TRIM: (_, { sql }) => `trim(${sql}, ' ')`,
  // Windows has no capital for ß, and DuckDB has.
  UPPER: (_, { sql }) =>
    `CASE WHEN contains(${sql}, 'ß') THEN array_to_string(list_transform(string_split(${sql}, 'ß'), lambda piece: upper(piece)), 'ß') ELSE upper(${sql}) END`,
};
