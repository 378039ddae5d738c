import type { Spelling } from '@millrace/shared/plan';
import { type DataType, familyOf, isNumeric, isTemporal, textWidth, unboundedText } from '@millrace/shared/types';
import { quoteText } from '../../sql.ts';
import { codePage, utf8 } from '../code-pages.ts';
import { invalid, tooLong } from '../failures.ts';
import type { Term } from '../steps.ts';
import { formatMoment, fractionText, momentText, offsetText, textOf, unlessWholeSecond } from '../text-of.ts';
import { hasOffset, ticksPerDay } from '../ticks.ts';
import { gather, isAscii, sliceUnits, spread } from '../utf16.ts';
import type { Conversion } from './conversion.ts';
import { splitDateFormat } from './date-format.ts';

const widestMoment = '2024-03-31 13:45:00.1234567 +01:00'.length;

const unfinishedUtf8 = '(?:[C-F].|[EF].[89AB].|F.[89AB].[89AB].)$';

/** The start of the text that fits a length in the type's units, with no character cut in two. */
function startOf(text: string, length: number, { codePage: page }: DataType): string {
  if (!page) return sliceUnits(text, (units) => `left(${units}, ${length})`);
  if (page === utf8) {
    return `decode(unhex(regexp_replace(hex(array_slice(encode(${text}), 1, ${length})), '${unfinishedUtf8}', '')))`;
  }
  const { doubleByte } = codePage(page);
  return doubleByte ? gather(`left(${spread(text, doubleByte)}, ${length})`, doubleByte) : `left(${text}, ${length})`;
}

function intoCodePage(text: Term, { steps, to }: Conversion): Term {
  if (!to.codePage || to.codePage === utf8 || to.codePage === text.type.codePage) return text;
  const lacking = `regexp_matches(${text.sql}, '${codePage(to.codePage).missing}')`;
  const kept = `CASE WHEN ${isAscii(text.sql)} THEN ${text.sql} WHEN NOT ${lacking} THEN ${text.sql} END`;
  const reason = `The text has a character that code page ${to.codePage} lacks.`;
  return { ...text, sql: steps.attempt(kept, [text], invalid(reason, text)) };
}

function intoLength(text: Term, widest: number, { steps, to }: Conversion): string {
  const length = textWidth(to);
  if (widest <= length) return text.sql;
  // No encoding here takes more units than UTF-8 takes bytes, and DuckDB knows those without reading the text.
  const [isShort, start] = [`strlen(${text.sql}) <= ${length}`, startOf(text.sql, length, to)];
  return steps.hoping([isShort, `${text.sql} IS NULL`, `${start} = ${text.sql}`], text.sql, () => {
    const cut = steps.name(`CASE WHEN ${isShort} THEN ${text.sql} ELSE ${start} END`);
    steps.check(`strlen(${cut}) < strlen(${text.sql})`, tooLong(text, to));
    return cut;
  });
}

export function textToText(text: Term, conversion: Conversion): string {
  const { to, style, steps } = conversion;
  const endsAtNul = style === 'cast' && to.length && ['DT_TEXT', 'DT_NTEXT'].includes(text.type.kind);
  const whole = endsAtNul ? steps.term(`split_part(${text.sql}, chr(0), 1)`, text.type) : text;
  // In another encoding, one unit can take up to three bytes.
  const growth = to.codePage && to.codePage !== text.type.codePage ? 3 : 1;
  return intoLength(intoCodePage(whole, conversion), textWidth(text.type) * growth, conversion);
}

function castText(value: Term): string {
  const canonical = textOf(value.sql, value.type);
  switch (value.type.kind) {
    case 'DT_BOOL':
      return `CASE ${value.sql} WHEN true THEN 'True' WHEN false THEN 'False' END`;
    case 'DT_R4':
    case 'DT_R8':
      return `replace(${canonical}, 'e', 'E')`;
    case 'DT_DATE':
      return `if(${value.sql} % ${ticksPerDay} = 0, ${formatMoment(value, "'%-m/%-d/%Y'")}, ${formatMoment(value, "'%-m/%-d/%Y %-I:%M:%S %p'")})`;
    case 'DT_DBTIMESTAMP':
      return momentText(value, unlessWholeSecond(value, `'.' || ${fractionText(value)} || '000000'`));
    case 'DT_FILETIME':
      return momentText(value, `':' || ${fractionText(value)}`);
    case 'DT_DBTIME2':
    case 'DT_DBTIMESTAMP2':
    case 'DT_DBTIMESTAMPOFFSET':
      return momentText(value, `'.' || ${fractionText(value)}`);
    default:
      return canonical;
  }
}

function spelledText(value: Term, { decimalSeparator = '.', dateFormat }: Spelling): string | undefined {
  if (isNumeric(value.type) && decimalSeparator !== '.') {
    return `replace(${textOf(value.sql, value.type)}, '.', ${quoteText(decimalSeparator)})`;
  }
  if (!isTemporal(value.type) || !dateFormat) return undefined;
  const { pattern, hasDate, hasZone } = splitDateFormat(dateFormat);
  if (hasDate === (familyOf(value.type) === 'time')) return undefined;
  const zone = hasOffset(value.type) ? offsetText(value.sql) : "'+00:00'";
  return `${formatMoment(value, quoteText(pattern))}${hasZone ? ` || ${zone}` : ''}`;
}

export function valueToText(value: Term, conversion: Conversion): string {
  const { steps, style, spelling = {} } = conversion;
  const spelled = spelledText(value, spelling);
  const sql = spelled ?? (style === 'cast' ? castText(value) : textOf(value.sql, value.type));
  const text = steps.term(sql, unboundedText);
  if (spelled) return textToText(text, conversion);
  return intoLength(
    text,
    style === 'cast' && isTemporal(value.type) ? widestMoment : textWidth(value.type),
    conversion,
  );
}
