import type { ComponentMapping } from '../flow/mapping.ts';
import { expressible, multiline } from '../flow/properties.ts';
import {
  doubleQuoted,
  type Query,
  readErrorCopies,
  readSourceTable,
  refuseVariables,
  sourceShape,
  writeSourceColumns,
} from './database.ts';

const [tableMode, sqlMode] = [0, 2];

export const adoNetSource: ComponentMapping<Query> = {
  ...sourceShape('ADO NET Source'),
  classes: ['DataReaderSourceAdapter'],
  managed: ['DataReaderSourceAdapter', 'ADONETSrc'],
  version: 4,
  connection: ['IDbConnection', 'sqlserver'],
  provider: 'ADO.NET',
  expressions: { sql: 'SqlCommand', table: 'TableOrViewName' },

  read(reader) {
    const isTable = reader.number('AccessMode') === tableMode;
    reader.set(
      isTable ? readSourceTable(reader.text('TableOrViewName')) : { accessMode: 'sql', sql: reader.text('SqlCommand') },
    );
    reader.set({ commandTimeout: reader.number('CommandTimeout') });
    readErrorCopies(reader);
  },

  write(writer) {
    const { accessMode, table, sql, commandTimeout } = writer.properties;
    const isTable = accessMode === 'table';
    const typeConverter = 'Microsoft.SqlServer.Dts.Pipeline.DataReaderSourceAdapter+EnumToStringConverter';
    writer
      .add('SqlCommand', isTable ? '' : sql, { ...expressible, ...multiline })
      .add('CommandTimeout', commandTimeout)
      .add('AllowImplicitStringConversion', true)
      .add('TableOrViewName', isTable ? doubleQuoted(table) : '', { ...expressible, ...multiline })
      .add('AccessMode', isTable ? tableMode : sqlMode, { typeConverter });
    refuseVariables(writer);
    writeSourceColumns(writer);
  },
};
