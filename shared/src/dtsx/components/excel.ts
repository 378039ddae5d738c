import { Keywords } from '../../connections/index.ts';
import { excelConnectionString } from '../connections/file.ts';
import { innerElementOf } from '../connections/managers.ts';
import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';
import { unsupported } from '../report.ts';
import { dts, dtsAttribute } from '../xml/element.ts';

// What the Excel source and destination share. They are OLE DB components, to which a sheet is a table.

const [tableMode, variableMode, sqlMode] = [0, 1, 2];

/** The variable that names the sheet, if one does. */
export const sheetVariableOf = (reader: ComponentReader): string =>
  reader.number('AccessMode') === variableMode ? reader.variable(reader.text('OpenRowsetVariable')) : '';

function tableOf(reader: ComponentReader): string {
  const mode = reader.number('AccessMode') ?? tableMode;
  if (mode === tableMode) return reader.text('OpenRowset') ?? '';
  const table = /^select\s+\*\s+from\s+[[`]([^\]`]+)[\]`]\s*;?$/i.exec(reader.text('SqlCommand')?.trim() ?? '')?.[1];
  if (mode !== sqlMode) unsupported('It takes its sheet or its query from a variable, which Millrace cannot.');
  return table ?? unsupported('It runs a query on a workbook, and Millrace reads only sheets and ranges.');
}

/** `Sheet1$`, `'My sheet$'` or `Sheet1$B3:F100`. A sheet that SSIS has made also goes by its bare name. */
export function readSheet(
  reader: ComponentReader,
  written = tableOf(reader),
): { sheet?: string; range?: string; header: boolean } {
  const table = written
    .trim()
    .replace(/^[[`](.*)[\]`]$/, '$1')
    .replace(/^'(.*)'(?=[\w:]*$)/, '$1');
  const [, sheet = table, range] = /^(.*)\$([A-Z]+\d*(?::[A-Z]+\d*)?)?$/i.exec(table) ?? [];
  const text = dtsAttribute(innerElementOf(reader.package, reader.component.connection), 'ConnectionString') ?? '';
  const header = new Keywords(new Keywords(text).peek('extendedproperties') ?? text).peek('hdr');
  return {
    sheet: sheet.replaceAll("''", "'") || undefined,
    range: range?.replace(/^[A-Z]+(?=:|$)/i, '$&1'),
    header: !/^no/i.test(header ?? ''),
  };
}

/** With `variable`, the sheet is whichever that names. */
export function writeSheet(
  writer: ComponentWriter,
  sheet: string,
  range: string,
  hasHeader: boolean,
  variable = '',
): void {
  const table = /^\w+$/.test(sheet) || range ? `${sheet}$${range}` : `'${sheet.replaceAll("'", "''")}$'`;
  writer
    .add('CommandTimeout', 0)
    .add('OpenRowset', variable ? '' : table)
    .add('OpenRowsetVariable', variable)
    .add('SqlCommand', '');
  writer.add('AccessMode', variable ? variableMode : tableMode, { typeConverter: 'AccessMode' });
  writer.layout = {
    class: 'EXCEL',
    element: (path) => dts('ConnectionManager', { ConnectionString: excelConnectionString(path, hasHeader) }),
  };
}
