import * as z from 'zod';
import type { ComponentDefinition } from '../components/definition.ts';
import { ssisBehaviour } from '../components/ssis-behaviour.ts';
import type { Connection, Properties } from '../document/index.ts';
import { field, fieldsOf, parseSettings } from '../fields/index.ts';
import { encodingOf } from '../types/index.ts';

// In SSIS a file's layout belongs to its connection manager. So an expression or a configuration on a file connection
// can set it, for every component that uses the file.

export const flatFileFormats = { delimited: 'Delimited', fixedWidth: 'FixedWidth', raggedRight: 'RaggedRight' };
export const [unicodeEncoding, noQualifier] = ['utf-16le', '<none>'];

/** SSIS stores a delimiter as `_x000D__x000A_`. */
export const unescaped = (text = ''): string =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** Its designer shows one as `{CR}{LF}`. */
const charactersOf = (text = ''): string =>
  unescaped(text).replace(
    /\{(CR|LF|t|[;:,|])\}/g,
    (_, name: string) => ({ CR: '\r', LF: '\n', t: '\t' })[name] ?? name,
  );

const count = z.int().min(0).optional();

const layoutSchema = z.object({
  format: field(z.enum(flatFileFormats).optional(), { label: 'Format' }),
  rowDelimiter: field(z.string().optional(), { label: 'Row delimiter' }),
  headerRowDelimiter: field(z.string().optional(), { label: 'Header row delimiter' }),
  qualifier: field(z.string().optional(), { label: 'Text qualifier' }),
  codePage: field(z.int().min(1).optional(), { label: 'Code page' }),
  unicode: field(z.boolean().optional(), { label: 'Unicode' }),
  localeId: field(count, { label: 'LocaleID' }),
  header: field(z.boolean().optional(), { label: 'First row has column names' }),
  headerRowsToSkip: field(count, { label: 'Header rows to skip' }),
  dataRowsToSkip: field(count, { label: 'Data rows to skip' }),
  padShortRows: field(z.boolean().optional(), { label: 'Pad short rows' }),
});
type Layout = z.infer<typeof layoutSchema>;

export const ofEveryFile = fieldsOf(layoutSchema);

function encodingFrom({ codePage, unicode }: Layout, own: Properties): string | undefined {
  const wasUnicode = own.encoding === unicodeEncoding;
  if (unicode ?? wasUnicode) return wasUnicode ? undefined : unicodeEncoding;
  return codePage === undefined && !wasUnicode ? undefined : encodingOf(codePage);
}

/** SSIS calls a fixed-width file whose rows end with a delimiter ragged. */
function formatFrom({ format: given }: Layout, own: Properties): Properties {
  const format = Object.entries(flatFileFormats).find(([, name]) => name === given)?.[0];
  const isSame = format === 'raggedRight' && own.format === 'fixedWidth' && own.hasRowDelimiter !== false;
  return !format || isSame ? {} : { format, hasRowDelimiter: format !== 'fixedWidth' };
}

/** Where an imported connection keeps the attributes of its manager that the model lacks. */
const keptAttributes = z
  .object({
    xml: z.object({ 'DTS:ObjectData[]': z.object({ 'DTS:ConnectionManager[]': z.record(z.string(), z.unknown()) }) }),
  })
  .transform(({ xml }) => Object.entries(xml['DTS:ObjectData[]']['DTS:ConnectionManager[]']));

/** An import adds SSIS's HeaderRowsToSkip and DataRowsToSkip up into one count. These are its parts. */
export function importedSkips({ foreign }: Connection): { header: number; data: number } {
  const attributes = keptAttributes.safeParse(foreign).data ?? [];
  const countOf = (name: string): number =>
    Number(attributes.find(([key]) => key.startsWith(`@DTS:${name}`))?.[1]) || 0;
  return { header: countOf('HeaderRowsToSkip'), data: countOf('DataRowsToSkip') };
}

/** The part that the layout leaves alone stays as it was. A count that was typed in Millrace is all header rows. */
function skipRowsFrom(
  { headerRowsToSkip, dataRowsToSkip }: Layout,
  own: Properties,
  connection: Connection,
): number | undefined {
  if (headerRowsToSkip === undefined && dataRowsToSkip === undefined) return undefined;
  const total = Number(own.skipRows ?? 0);
  const imported = importedSkips(connection);
  const { header, data } = imported.header + imported.data === total ? imported : { header: total, data: 0 };
  return (headerRowsToSkip ?? header) + (dataRowsToSkip ?? data);
}

function flatProperties(layout: Layout, own: Properties, { kind, role }: ComponentDefinition): Partial<Properties> {
  const { qualifier, localeId, header, padShortRows } = layout;
  const [encoding, rowDelimiter] = [encodingFrom(layout, own), charactersOf(layout.rowDelimiter) || undefined];
  const { locale, decimalSeparator } = localeId ? ssisBehaviour(kind, localeId) : ({} as Properties);
  return {
    ...formatFrom(layout, own),
    encoding,
    byteOrderMark: encoding && encoding !== own.encoding ? encoding === unicodeEncoding : undefined,
    // A file that has passed through git or another system may have lost its carriage returns.
    rowDelimiter: role === 'source' && rowDelimiter === '\r\n' ? '' : rowDelimiter,
    qualifier: qualifier && unescaped(qualifier).replace(noQualifier, ''),
    locale,
    decimalSeparator,
    header,
    padShortRows,
  };
}

/** What the layout in a file connection's settings makes of a component's properties, and what of it cannot be done. */
export function layoutFor(
  connection: Connection,
  own: Properties,
  definition: ComponentDefinition,
): { readonly sets: Properties; readonly fault?: string } | undefined {
  const { settings } = connection;
  if (!ofEveryFile.some(({ name }) => name in settings)) return undefined;
  const [layout, { shape }] = [parseSettings(layoutSchema, settings).values, definition.properties];
  const isFlat = 'rowDelimiter' in shape;
  const all = isFlat
    ? { ...flatProperties(layout, own, definition), skipRows: skipRowsFrom(layout, own, connection) }
    : { header: layout.header };
  const sets = Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) => (value !== undefined && name in shape ? [[name, value]] : [])),
  );
  const { header, skipRows, rowDelimiter } = parseSettings(definition.properties, { ...own, ...sets }).values;
  const ofHeader = charactersOf(layout.headerRowDelimiter);
  const endsAlike = rowDelimiter ? ofHeader === rowDelimiter : /^(\r|\n|\r\n)$/.test(ofHeader);
  if (!isFlat || !ofHeader || endsAlike || (header === false && !skipRows)) return { sets };
  const fault = `Its connection ends header rows with ${JSON.stringify(ofHeader)} and other rows differently, which Millrace cannot. Give both one delimiter.`;
  return { sets, fault };
}
