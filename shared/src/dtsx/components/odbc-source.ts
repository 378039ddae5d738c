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

const [tableMode, sqlMode] = [0, 1];

export const odbcSource: ComponentMapping<Query> = {
  ...sourceShape('ODBC Source'),
  classes: ['SSISODBCSrc'],
  version: 1,
  connection: ['ODBCConnection', 'otherDatabase'],
  provider: 'ODBC',
  expressions: { sql: 'SqlCommand', table: 'TableName', commandTimeout: 'StatementTimeout' },

  read(reader) {
    const isTable = (reader.number('AccessMode') ?? tableMode) === tableMode;
    reader.set(
      isTable ? readSourceTable(reader.text('TableName')) : { accessMode: 'sql', sql: reader.text('SqlCommand') },
    );
    reader.set({ commandTimeout: reader.number('StatementTimeout') });
    readErrorCopies(reader);
  },

  write(writer) {
    const { accessMode, table, sql, commandTimeout } = writer.properties;
    const isTable = accessMode === 'table';
    writer
      .add('AccessMode', isTable ? tableMode : sqlMode, expressible)
      .add('TableName', isTable ? doubleQuoted(table) : '', expressible)
      .add('SqlCommand', isTable ? '' : sql, { ...expressible, ...multiline })
      .add('BatchSize', 1000, expressible)
      .add('StatementTimeout', commandTimeout, expressible)
      .add('DefaultCodePage', 1252, expressible);
    refuseVariables(writer);
    writeSourceColumns(writer);
  },
};
