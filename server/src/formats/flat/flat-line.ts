import { type FlatFileDestinationLayout, writtenColumnSettings } from '@millrace/shared/components/files';
import type { DescribedColumn } from '@millrace/shared/metadata';
import { type DataType, familyOf, isNumeric } from '@millrace/shared/types';
import { quoteText } from '../../engine/sql.ts';
import { fieldName } from '../records.ts';
import { settingsFrom } from '../settings.ts';
import { escapeRegExp } from '../text.ts';
import { refusal } from '../write-text.ts';
import { delimitersOf, widthsOf } from './layout.ts';

type Layout = FlatFileDestinationLayout;

/** SSIS writes `True`, and money with no trailing zeros. */
function asSsisWrites(value: string, { kind }: DataType): string {
  if (kind === 'DT_BOOL') return `upper(${value}[1]) || ${value}[2:]`;
  return kind === 'DT_CY' ? `regexp_replace(${value}, '\\.?0+$', '')` : value;
}

/** SQL for a field's text as the file spells it. */
export function spelled(field: DescribedColumn, index: number, layout: Layout): string {
  const value = layout.conversion === 'cast' ? asSsisWrites(fieldName(index), field.type) : fieldName(index);
  const family = familyOf(field.type);
  const { dateFormat } = settingsFrom(writtenColumnSettings, field.properties);
  if (isNumeric(field.type) && layout.decimalSeparator === ',') return `replace(${value}, '.', ',')`;
  if (!dateFormat || (family !== 'date' && family !== 'timestamp')) return value;
  const format = quoteText(dateFormat);
  const local = `CAST(regexp_replace(${value}, ' [-+].*', '') AS TIMESTAMP)`;
  const keepsAll = `strptime(strftime(${local}, ${format}), ${format}) = ${local} AND NOT regexp_matches(${value}, ' [-+]|\\.\\d{6}[1-9]')`;
  const lost = refusal(
    `The Date format of ${field.name} would lose part of`,
    value,
    '. Change it, or convert the column.',
  );
  return `CASE WHEN ${value} IS NULL OR (${keepsAll}) THEN strftime(${local}, ${format}) ELSE ${lost} END`;
}

const holdsAny = (value: string, texts: readonly string[]): string =>
  `regexp_matches(${value}, ${quoteText(texts.filter(Boolean).map(escapeRegExp).join('|'))})`;

export const isUnqualified = ({ properties }: DescribedColumn): boolean =>
  settingsFrom(writtenColumnSettings, properties).unqualified === true;

function delimitedValue(value: string, name: string, breaks: readonly string[], layout: Layout): string {
  const { qualifier, escapeText } = layout;
  if (qualifier === '') {
    const split = refusal(`${name} holds a delimiter in`, value, '. Choose a Text qualifier, or another delimiter.');
    return escapeText ? `CASE WHEN ${holdsAny(value, breaks)} THEN ${split} ELSE ${value} END` : value;
  }
  const mark = quoteText(qualifier);
  const qualified = `${mark} || ${escapeText ? `replace(${value}, ${mark}, ${mark} || ${mark})` : value} || ${mark}`;
  if (layout.qualifyAll) return qualified;
  // Even one character of a longer delimiter could join with it.
  const special = [qualifier, ...breaks.join('')];
  return `CASE WHEN ${value} = '' OR ${holdsAny(value, special)} THEN ${qualified} ELSE ${value} END`;
}

function paddedValue(value: string, name: string, width: number, breaks: readonly string[]): string {
  const broken = refusal(`${name} holds a row delimiter in`, value, '. Remove it, or write a delimited file.');
  const tooWide = refusal(`${name} is ${width} wide, which is too narrow for`, value, '. Raise its Width.');
  const cases = [
    ...(breaks.length > 0 ? [`WHEN ${holdsAny(value, breaks)} THEN ${broken}`] : []),
    ...(width < Infinity ? [`WHEN length(${value}) > ${width} THEN ${tooWide}`] : []),
  ];
  const padded = width < Infinity ? `rpad(coalesce(${value}, ''), ${width}, ' ')` : value;
  return cases.length > 0 ? `CASE ${cases.join(' ')} ELSE ${padded} END` : padded;
}

export const rowEndIn = ({ format, hasRowDelimiter, rowDelimiter }: Layout): string =>
  format === 'fixedWidth' && !hasRowDelimiter ? '' : rowDelimiter;

/** A SELECT of each row's whole text, without its row delimiter. */
export function selectLines(select: string, fields: readonly DescribedColumn[], layout: Layout): string {
  const texts = fields.map((field, index) => `${spelled(field, index, layout)} AS ${fieldName(index)}`);
  const rowEnds = rowEndIn(layout) === '' ? [] : [layout.rowDelimiter, '\r', '\n'];
  const delimiters = delimitersOf(fields, layout.delimiter);
  const widths = layout.format === 'delimited' ? [] : widthsOf(fields, layout.format);
  const parts = fields.flatMap((field, index) => {
    const [value, width, delimiter] = [fieldName(index), widths[index], delimiters[index]];
    if (width !== undefined) return [paddedValue(value, field.name, width, layout.escapeText ? rowEnds : [])];
    const breaks = [delimiter ?? layout.delimiter, ...rowEnds];
    const qualifier = isUnqualified(field) ? '' : layout.qualifier;
    return [delimitedValue(value, field.name, breaks, { ...layout, qualifier }), quoteText(delimiter ?? '')];
  });
  return `SELECT concat(${parts.join(', ')}) FROM (SELECT ${texts.join(', ')} FROM (${select}\n))`;
}
