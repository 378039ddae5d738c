import { importedSkips, unescaped } from '../../analysis/file-layout.ts';
import { joinPairs, Keywords } from '../../connections/index.ts';
import type { Connection } from '../../document/index.ts';
import { foreignOf } from '../carry/foreign.ts';
import type { ExpressibleProperties } from '../property-expressions.ts';
import { assign, dts, dtsAttribute, findAll, integerIn, type XmlElement } from '../xml/element.ts';
import type { ConnectionMapping } from './mapping.ts';

export const pathOf = ({ settings }: Connection): string => String(settings.path ?? '');

export function excelConnectionString(path: string, hasHeader: boolean): string {
  const version = /\.xls$/i.test(path) ? 'Excel 8.0' : 'Excel 12.0 XML';
  const properties = `${version};HDR=${hasHeader ? 'YES' : 'NO'}`;
  return joinPairs({ Provider: 'Microsoft.ACE.OLEDB.12.0', 'Data Source': path, 'Extended Properties': properties });
}

const oleDbClass =
  'ADO.NET:System.Data.OleDb.OleDbConnection, System.Data, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089';

/** A workbook has an Excel manager, or an ADO.NET one where a loop lists its sheets. */
export const isWorkbookClass = (className: string | undefined): boolean =>
  className === 'EXCEL' || className === 'ADO.NET';

export function isWorkbookOverAdoNet(creationName: string, inner: XmlElement | undefined): boolean {
  const driver = new Keywords(dtsAttribute(inner, 'ConnectionString') ?? '').peek('extendedproperties');
  return creationName.startsWith('ADO.NET:System.Data.OleDb.') && /\bExcel \d/i.test(driver ?? '');
}

/**
 * In SSIS an expression can give a workbook's whole connection string. Between these two, it gives the path that the
 * string holds. No Windows path has a bar.
 */
const [beforeString, afterString] = ['TOKEN(TOKEN(REPLACE(";" + (', '), "Data Source=", "|"), "|", 2), ";", 1)'];

export const pathExpressionFrom = (connectionString: string): string => beforeString + connectionString + afterString;

/** The reverse, for as long as the path's expression has that form. */
export const connectionStringWithin = (path: string): string | undefined =>
  path.startsWith(beforeString) && path.endsWith(afterString)
    ? path.slice(beforeString.length, -afterString.length)
    : undefined;

const ofWorkbook = { path: 'ExcelFilePath', header: 'FirstRowHasColumnName' };

const ofFlatFile = {
  path: 'ConnectionString',
  format: 'Format',
  rowDelimiter: 'RowDelimiter',
  headerRowDelimiter: 'HeaderRowDelimiter',
  qualifier: 'TextQualifier',
  codePage: 'CodePage',
  unicode: 'Unicode',
  localeId: 'LocaleID',
  header: 'ColumnNamesInFirstDataRow',
  headerRowsToSkip: 'HeaderRowsToSkip',
  dataRowsToSkip: 'DataRowsToSkip',
  padShortRows: 'AlwaysCheckForRowDelimiters',
};

/** By class, for those that have more than a path. */
export const fileExpressions: Partial<Record<string, ExpressibleProperties>> = {
  EXCEL: ofWorkbook,
  'ADO.NET': { path: 'ServerName' },
  FLATFILE: ofFlatFile,
  MULTIFLATFILE: ofFlatFile,
};

/**
 * SSIS ends a row at its last column's delimiter, and saves each expression's latest value. A saved RowDelimiter that
 * differs from that column's therefore shows an expression that has had no effect.
 */
export function ignoresRowDelimiter(inner: XmlElement | undefined): boolean {
  const saved = unescaped(dtsAttribute(inner, 'RowDelimiter'));
  const inForce = unescaped(dtsAttribute(findAll(inner, 'FlatFileColumns/FlatFileColumn').at(-1), 'ColumnDelimiter'));
  return saved !== '' && inForce !== '' && saved !== inForce;
}

/** The writer gives all skipped rows as header rows. Once that count is edited, the imported data rows must not come back. */
export function dropStaleDataRows(connection: Connection, inner: XmlElement): void {
  const { header, data } = importedSkips(connection);
  const total = integerIn(dtsAttribute(inner, 'HeaderRowsToSkip')) ?? 0;
  if (data > 0 && total !== header + data) assign(inner, { 'DTS:DataRowsToSkip': 0 });
}

/** Only the path. A component that reads or writes the file gives its connection manager the rest. */
export const file: ConnectionMapping = {
  classes: ['FILE', 'FLATFILE', 'MULTIFLATFILE', 'EXCEL'],
  kinds: ['file'],
  expressions: { path: 'ConnectionString' },

  read(inner, creationName) {
    const text = dtsAttribute(inner, 'ConnectionString') ?? '';
    const path = isWorkbookClass(creationName.split(':')[0]) ? new Keywords(text).peek('datasource') : text;
    return { kind: 'file', settings: { path } };
  },

  write(connection) {
    const [was, path] = [foreignOf(connection).class, pathOf(connection)];
    const creationName = was === 'ADO.NET' ? oleDbClass : (file.classes.find((each) => each === was) ?? 'FILE');
    const text = isWorkbookClass(was) ? excelConnectionString(path, true) : path;
    return { creationName, inner: dts('ConnectionManager', { ConnectionString: text }) };
  },
};
