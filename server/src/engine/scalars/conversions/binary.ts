import { type DataType, dt, exactRange, textWidth } from '@millrace/shared/types';
import { quoteText } from '../../sql.ts';
import { carrierOf } from '../carriers.ts';
import { codePage, utf8 } from '../code-pages.ts';
import { invalid, tooLong, unreadable } from '../failures.ts';
import type { Term } from '../steps.ts';
import type { Conversion } from './conversion.ts';
import { trimmed } from './from-text.ts';
import { valueToText } from './to-text.ts';

export function binaryToBinary(value: Term, { steps, to }: Conversion): string {
  if (textWidth(value.type) <= textWidth(to)) return value.sql;
  steps.check(`octet_length(${value.sql}) > ${to.length}`, tooLong(value, to));
  return `array_slice(${value.sql}, 1, ${to.length})`;
}

const fromHex = (hex: string, conversion: Conversion): string =>
  binaryToBinary(conversion.steps.term(`unhex(${hex})`, dt('DT_IMAGE')), conversion);

const mapped = (list: string, item: string): string =>
  `array_to_string(list_transform(${list}, lambda item: ${item}), '')`;

/** UTF-16 spells a character beyond U+FFFF as two units: its upper bits, and its lowest ten, each added to a base. */
const [highBase, lowBase] = [0xd800 - 0x40, 0xdc00];

export const highSurrogate = (character: string): string => `${highBase} + unicode(${character}) // 1024`;

/** Swaps the two bytes of each UTF-16 unit. */
const swapped = (hex: string): string => `regexp_replace(${hex}, '(..)(..)', '\\2\\1', 'g')`;

/** The table of a code page, as two strings in which a character and its bytes have the same place. */
function tableOf(page: number): { characters: string; codes: string } {
  const { bytes } = codePage(page);
  const codes = [...bytes.values()].map((hex) => `,${hex.padEnd(4)}`);
  return { characters: quoteText([...bytes.keys()].join('')), codes: quoteText(codes.join('')) };
}

/** The hex of the text's bytes: in its code page, or else UTF-16. */
export function encodedHex({ sql, type }: Term): string {
  if (type.codePage === utf8) return `hex(encode(${sql}))`;
  const characters = `regexp_extract_all(${sql}, '(?s).')`;
  if (type.codePage) {
    const table = tableOf(type.codePage);
    return mapped(characters, `rtrim(substring(${table.codes}, 5 * strpos(${table.characters}, item) - 3, 4))`);
  }
  const pair = `printf('%04X%04X', ${highSurrogate('item')}, ${lowBase} + unicode(item) % 1024)`;
  return swapped(mapped(characters, `if(unicode(item) < 65536, printf('%04X', unicode(item)), ${pair})`));
}

/** NULL unless the bytes are text in the type's encoding. */
function decoded(bytes: string, { codePage: page }: DataType): string {
  if (page === utf8) return `TRY(decode(${bytes}))`;
  const decodeEach = (hex: string, unit: string, character: string): string => {
    const characters = `list_transform(regexp_extract_all(${hex}, '${unit}'), lambda item: ${character})`;
    return `list_transform([${characters}], lambda found: if(list_count(found) = len(found), array_to_string(found, ''), NULL))[1]`;
  };
  if (page) {
    const table = tableOf(page);
    const pairs = [...codePage(page).bytes.values()].filter((hex) => hex.length === 4);
    const units = [...new Set(pairs.map((hex) => `${hex.slice(0, 2)}..`)), '..'];
    const place = `nullif(strpos(${table.codes}, ',' || rpad(item, 4, ' ')), 0)`;
    return decodeEach(`hex(${bytes})`, units.join('|'), `substring(${table.characters}, (${place} + 4) // 5, 1)`);
  }
  const unit = (start: number): string => `('0x' || substring(item, ${start}, 4))::INTEGER`;
  const character =
    `CASE WHEN length(item) = 8 THEN chr((${unit(1)} - ${highBase}) * 1024 + ${unit(5)} - ${lowBase}) ` +
    `WHEN length(item) = 4 AND NOT regexp_matches(item, '^D[89A-F]') THEN chr(${unit(1)}) END`;
  return decodeEach(swapped(`hex(${bytes})`), 'D[89AB]..D[C-F]..|....|..', character);
}

/** A cast to DT_IMAGE takes the bytes of the text itself. Everywhere else, text spells bytes in hex. */
export function textToBinary(text: Term, conversion: Conversion): string {
  const { steps, to, style } = conversion;
  if (style === 'cast' && to.kind === 'DT_IMAGE') return fromHex(encodedHex(text), conversion);
  const digits = steps.name(`regexp_replace(${trimmed(text.sql)}, '^[0\\\\]x', '')`);
  const hex = `CASE WHEN regexp_full_match(${digits}, '(?:[[:xdigit:]]{2})*') THEN ${digits} END`;
  return fromHex(steps.attempt(hex, [text], unreadable(text, to, 'pairs of hex digits')), conversion);
}

/** A cast to DT_TEXT or DT_NTEXT reads the bytes as text. Everywhere else, they are written in hex. */
export function binaryToText(value: Term, conversion: Conversion): string {
  const { steps, to, style } = conversion;
  if (style === 'exact' || (to.kind !== 'DT_TEXT' && to.kind !== 'DT_NTEXT')) return valueToText(value, conversion);
  const reason = `The bytes are not text in ${to.codePage ? `code page ${to.codePage}` : 'UTF-16'}.`;
  return steps.attempt(decoded(value.sql, to), [value], invalid(reason, value));
}

const reversed = (hex: string): string => `regexp_replace(reverse(${hex}), '(.)(.)', '\\2\\1', 'g')`;

/** Windows lays out the first three groups of a GUID with their low byte first. The change is its own inverse. */
const guidOrder = (hex: string): string =>
  `regexp_replace(${hex}, '^(..)(..)(..)(..)(..)(..)(..)(..)', '\\4\\3\\2\\1\\6\\5\\8\\7')`;

/** A number's bytes have the low one first. */
export const fixedToBinary = ({ sql, type }: Term, conversion: Conversion): string =>
  fromHex(type.kind === 'DT_GUID' ? guidOrder(`hex(${sql}::BLOB)`) : reversed(`hex(${sql}::BIT::BLOB)`), conversion);

export function binaryToFixed(value: Term, { steps, to }: Conversion): string {
  const isGuid = to.kind === 'DT_GUID';
  const size = isGuid ? 16 : to.kind === 'DT_R4' ? 4 : exactRange(to).max.toString(16).length / 2;
  const hex = `hex(${value.sql})`;
  const result = isGuid ? `${guidOrder(hex)}::UUID` : `unhex(${reversed(hex)})::BIT::${carrierOf(to)}`;
  const reason = `${to.kind} is made from exactly ${size} bytes.`;
  return steps.attempt(
    `CASE WHEN octet_length(${value.sql}) = ${size} THEN ${result} END`,
    [value],
    invalid(reason, value),
  );
}
