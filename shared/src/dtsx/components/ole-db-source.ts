import { countMarkers, sqlserver } from '../../connections/index.ts';
import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { multiline } from '../flow/properties.ts';
import { nameFor, type Settings } from '../settings.ts';
import {
  bracketed,
  type Query,
  readErrorCopies,
  readSourceTable,
  requireDatabase,
  sourceShape,
  writeSourceColumns,
} from './database.ts';

const accessModes: Record<string, number> = { table: 0, tableVariable: 1, sql: 2, sqlVariable: 3 };

/** `"Parameter0:Input",{GUID};` for each. SSIS keeps those of an earlier query, which no longer count. */
function readParameters(reader: ComponentReader, sql: string | undefined): string[] {
  const pairs = Array.from(reader.text('ParameterMapping')?.matchAll(/"([^"]*)",([^;]*)/g) ?? []);
  const position = ([, name = '']: string[]): number => Number(/^(?:Param(?:eter)?)?(\d+)\b/i.exec(name)?.[1] ?? 0);
  const variables = pairs.sort((a, b) => position(a) - position(b)).map(([, , variable]) => reader.variable(variable));
  return sql === undefined ? variables : variables.slice(0, countMarkers(sql, sqlserver));
}

function readSubject(reader: ComponentReader): Settings {
  const accessMode = nameFor(accessModes, reader.number('AccessMode')) ?? 'table';
  if (accessMode === 'table') return readSourceTable(reader.text('OpenRowset'));
  if (accessMode === 'tableVariable')
    return { accessMode, variable: reader.variable(reader.text('OpenRowsetVariable')) };
  if (accessMode === 'sqlVariable') {
    const variable = reader.variable(reader.text('SqlCommandVariable'));
    return { accessMode, variable, parameters: readParameters(reader, reader.valueOfVariable(variable)) };
  }
  const sql = reader.text('SqlCommand') ?? '';
  return { accessMode, sql, parameters: readParameters(reader, sql) };
}

export const oleDbSource: ComponentMapping<Query> = {
  ...sourceShape('OLE DB Source'),
  classes: ['OLEDBSource'],
  guid: '165A526D',
  version: 7,
  connection: ['OleDbConnection', 'sqlserver'],
  provider: 'OLEDB',
  expressions: { sql: 'SqlCommand', table: 'OpenRowset', commandTimeout: 'CommandTimeout' },

  read(reader) {
    requireDatabase(reader);
    reader.set({ ...readSubject(reader), commandTimeout: reader.number('CommandTimeout') });
    readErrorCopies(reader);
  },

  write(writer) {
    const { accessMode, table, variable, sql, parameters, commandTimeout } = writer.properties;
    const when = (mode: string, text: string): string => (accessMode === mode ? text : '');
    const mapping = (accessMode.startsWith('sql') ? parameters : []).map(
      (name, index) => `"Parameter${index}:Input",${writer.package.variable(name, writer.flow.id)?.dtsid ?? name};`,
    );
    writer
      .add('CommandTimeout', commandTimeout)
      .add('OpenRowset', when('table', bracketed(table)))
      .add('OpenRowsetVariable', when('tableVariable', variable))
      .add('SqlCommand', when('sql', sql), multiline)
      .add('SqlCommandVariable', when('sqlVariable', variable))
      .add('DefaultCodePage', 1252)
      .add('AlwaysUseDefaultCodePage', false)
      .add('AccessMode', accessModes[accessMode] ?? 0, { typeConverter: 'AccessMode' })
      .add('ParameterMapping', mapping.join(''));
    writeSourceColumns(writer);
  },
};
