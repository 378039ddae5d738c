import { flatFileFormats, noQualifier, unescaped, unicodeEncoding } from '../../analysis/file-layout.ts';
import { widthOf } from '../../components/files/widths.ts';
import type { ExternalColumn, ExternalMetadata } from '../../document/index.ts';
import { codePageOf, encodingOf, habitsOf, type Locale, lcidOf, locales } from '../../types/index.ts';
import { guidFrom } from '../carry/foreign.ts';
import { innerElementOf } from '../connections/managers.ts';
import { lengthOf, readType, typeCode } from '../data-types.ts';
import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';
import { nameFor, type Settings, stored, unlessEmpty } from '../settings.ts';
import { assign, dts, dtsAttribute, findAll, integerIn, isTrue, type XmlElement } from '../xml/element.ts';

// A flat file's layout, which in SSIS belongs to the connection manager and in Millrace to the component.

export interface FlatFile {
  readonly format: keyof typeof flatFileFormats;
  readonly encoding: string;
  readonly delimiter?: string;
  readonly qualifier: string;
  readonly hasRowDelimiter: boolean;
  readonly rowDelimiter: string;
  readonly header?: boolean;
  readonly skipRows?: number;
  readonly padShortRows?: boolean;
  readonly decimalSeparator?: string;
  readonly locale: Locale;
}

/** How Visual Studio ends the rows of a fixed-width file. */
const rowEndColumn = 'Row delimiter column';

const escaped = (text: string): string =>
  text.replace(/[^a-z]/gi, (found) => `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`);

/** Puts the snapshot in the file's order, and adds the columns of the file that the component did not know. */
function readColumns(
  reader: ComponentReader,
  snapshot: ExternalMetadata,
  columns: XmlElement[],
  placeOf: (xml: XmlElement) => Settings,
): void {
  const known = new Map(snapshot.columns.map((column) => [column.name, column]));
  snapshot.columns = columns.map((xml) => {
    const name = dtsAttribute(xml, 'ObjectName') ?? '';
    const [dataType, length, precision, scale] = ['DataType', 'MaximumWidth', 'DataPrecision', 'DataScale'].map(
      (each) => dtsAttribute(xml, each),
    );
    const column = known.get(name) ?? reader.newExternalColumn(name, readType({ dataType, length, precision, scale }));
    known.delete(name);
    return { ...column, properties: unlessEmpty(stored(placeOf(xml))) };
  });
  for (const { id } of known.values()) delete snapshot.mappings[id];
}

/** The settings that sources and destinations share. With no connection manager at hand they are SSIS's defaults. */
export function readFlatFile(reader: ComponentReader, snapshot: ExternalMetadata): Settings & { rowDelimiter: string } {
  const inner = innerElementOf(reader.package, reader.component.connection);
  const setting = (name: string): string | undefined => dtsAttribute(inner, name);
  const all = findAll(inner, 'FlatFileColumns/FlatFileColumn');
  const delimiterOf = (xml: XmlElement | undefined): string => unescaped(dtsAttribute(xml, 'ColumnDelimiter'));
  const format = nameFor(flatFileFormats, setting('Format')) ?? 'delimited';
  const rowEnd = snapshot.columns.find(({ name }) => name === rowEndColumn);
  const endsRows =
    format === 'raggedRight' &&
    dtsAttribute(all.at(-1), 'ObjectName') === rowEndColumn &&
    !snapshot.mappings[rowEnd?.id ?? ''];
  const columns = endsRows ? all.slice(0, -1) : all;
  const delimiter = (format === 'delimited' && all.length > 1 && delimiterOf(all[0])) || ',';
  const isQualified = (xml: XmlElement): boolean => isTrue(dtsAttribute(xml, 'TextQualified'));
  const qualifier = columns.some(isQualified) ? unescaped(setting('TextQualifier')).replace(noQualifier, '') : '';
  const placeOf = (xml: XmlElement): Settings =>
    format === 'delimited'
      ? {
          delimiter: xml === all.at(-1) || delimiterOf(xml) === delimiter ? undefined : delimiterOf(xml),
          unqualified: (qualifier !== '' && !isQualified(xml)) || undefined,
        }
      : { width: Math.max(integerIn(dtsAttribute(xml, 'ColumnWidth')) ?? 0, 0) || undefined };
  if (columns.length > 0) readColumns(reader, snapshot, columns, placeOf);
  return {
    format: endsRows ? 'fixedWidth' : format,
    hasRowDelimiter: format !== 'fixedWidth',
    encoding: isTrue(setting('Unicode')) ? unicodeEncoding : encodingOf(integerIn(setting('CodePage'))),
    // With one column nothing divides a row, so the delimiter is one that text does not have.
    delimiter: all.length === 1 && format === 'delimited' ? '\u001f' : delimiter,
    qualifier,
    rowDelimiter: delimiterOf(all.at(-1)) || unescaped(setting('RowDelimiter')) || '\r\n',
    header: isTrue(setting('ColumnNamesInFirstDataRow')),
    skipRows: (integerIn(setting('HeaderRowsToSkip')) ?? 0) + (integerIn(setting('DataRowsToSkip')) ?? 0),
    padShortRows: isTrue(setting('AlwaysCheckForRowDelimiters') ?? 'True'),
  };
}

type Spelling = Partial<Record<'decimalSeparator' | 'groupSeparator' | 'dateFormat', string>>;

/** SSIS spells all numbers and dates of a file in the way of one locale. */
function localeFor(writer: ComponentWriter<FlatFile>, columns: readonly ExternalColumn[]): Locale {
  const { locale, decimalSeparator } = writer.properties;
  const ofColumns = columns.map(({ properties = {} }) => properties as Spelling);
  const spellings: Spelling[] = [{ decimalSeparator }, ...ofColumns];
  const suits = (candidate: Locale): boolean => {
    const habits = habitsOf(candidate);
    const dates = new RegExp(`^(%Y-%m-%d|${habits.dayFirst ? '%d[-./]%m' : '%m[-./]%d'}[-./]%Y)( |$)`);
    return spellings.every(
      (each) =>
        (each.decimalSeparator ?? habits.decimalSeparator) === habits.decimalSeparator &&
        (!each.groupSeparator || each.groupSeparator.trim() === habits.groupSeparator.trim()) &&
        (!each.dateFormat || dates.test(each.dateFormat)),
    );
  };
  const found = [locale, 'en-GB' as const, 'de-DE' as const, ...locales].find(suits);
  if (!found)
    writer.refuse('spells numbers or dates in a way that no locale of SSIS does. Read them as text, and convert them.');
  return found ?? locale;
}

export function writeFlatFile(writer: ComponentWriter<FlatFile>, columns: readonly ExternalColumn[]): void {
  const { format, encoding, delimiter = ',', qualifier, header = true, skipRows, padShortRows } = writer.properties;
  const rowDelimiter = writer.properties.rowDelimiter || '\r\n';
  const [lcid, isUnicode] = [lcidOf(localeFor(writer, columns)), /^utf-?16(le)?$/i.test(encoding)];
  const codePage = isUnicode ? 1252 : codePageOf(encoding.toLowerCase());
  if (!codePage) writer.refuse(`uses the encoding ${encoding}, which has no code page in SSIS. Choose another.`);
  const endsRows = format === 'fixedWidth' && writer.properties.hasRowDelimiter;
  const all = endsRows
    ? [...columns, { id: '', name: rowEndColumn, type: { kind: 'DT_WSTR', length: 0 } } as const]
    : columns;
  const elements = (): XmlElement[] =>
    all.map((column: ExternalColumn, index) => {
      const { name, type, properties } = column;
      const endsRow = index === all.length - 1 && (format !== 'fixedWidth' || endsRows);
      const isDelimited = format === 'delimited' || endsRow;
      return dts('FlatFileColumn', {
        ColumnType: isDelimited && 'Delimited',
        ColumnDelimiter: isDelimited
          ? escaped(endsRow ? rowDelimiter : String(properties?.delimiter || delimiter))
          : '',
        ColumnWidth: !isDelimited && Number.isFinite(widthOf(column)) && widthOf(column),
        MaximumWidth: lengthOf(type) || undefined,
        DataType: typeCode(type),
        DataPrecision: type.precision,
        DataScale: type.scale || undefined,
        TextQualified: !properties?.unqualified && 'True',
        ObjectName: name,
        DTSID: guidFrom(`${writer.component.connection} ${name}`),
        CreationName: '',
      });
    });
  const settings = {
    Format: flatFileFormats[endsRows ? 'raggedRight' : format],
    LocaleID: lcid,
    Unicode: isUnicode && 'True',
    HeaderRowsToSkip: skipRows || undefined,
    HeaderRowDelimiter: escaped(rowDelimiter),
    ColumnNamesInFirstDataRow: header && 'True',
    AlwaysCheckForRowDelimiters: padShortRows === false && writer.component.foreign !== undefined && 'False',
    RowDelimiter: '',
    TextQualifier: escaped((format === 'delimited' && qualifier) || noQualifier),
    CodePage: codePage,
  };
  assign(writer.xml, { localeId: lcid });
  writer.layout = {
    class: 'FLATFILE',
    element: (path) =>
      dts('ConnectionManager', { ...settings, ConnectionString: path }, [dts('FlatFileColumns', {}, elements())]),
  };
}
