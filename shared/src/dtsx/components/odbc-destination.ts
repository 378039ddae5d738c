import type { ComponentMapping } from '../flow/mapping.ts';
import { expressible } from '../flow/properties.ts';
import {
  destinationShape,
  doubleQuoted,
  type Load,
  readRejections,
  readTable,
  refuseMode,
  refuseVariables,
  rowByRow,
  writeRejections,
} from './database.ts';

export const odbcDestination: ComponentMapping<Load> = {
  ...destinationShape('ODBC Destination'),
  classes: ['SSISODBCDst'],
  version: 1,
  connection: ['ODBCConnection', 'otherDatabase'],
  provider: 'ODBC',
  expressions: { table: 'TableName', commandTimeout: 'StatementTimeout' },
  fixed: rowByRow,

  read(reader) {
    reader.set({ ...readTable(reader.text('TableName')), commandTimeout: reader.number('StatementTimeout') });
    readRejections(reader);
  },

  write(writer) {
    writer
      .add('InsertMethod', 1, expressible)
      .add('TableName', doubleQuoted(writer.properties.table), expressible)
      .add('BatchSize', 1000, expressible)
      .add('TransactionSize', 0, expressible)
      .add('StatementTimeout', writer.properties.commandTimeout, expressible)
      .add('DefaultCodePage', 1252, expressible);
    refuseMode(writer);
    refuseVariables(writer);
    writeRejections(writer, 'Insert');
  },
};
