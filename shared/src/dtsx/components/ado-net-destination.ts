import type { ComponentMapping } from '../flow/mapping.ts';
import { expressible, multiline } from '../flow/properties.ts';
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

export const adoNetDestination: ComponentMapping<Load> = {
  ...destinationShape('ADO NET Destination'),
  classes: ['ADONETDestination'],
  managed: ['ADONETDestination', 'ADONETDest'],
  version: 2,
  connection: ['IDbConnection', 'sqlserver'],
  provider: 'ADO.NET',
  expressions: { table: 'TableOrViewName', commandTimeout: 'CommandTimeout' },
  fixed: { ...rowByRow, keepIdentity: false },

  read(reader) {
    reader.set({ ...readTable(reader.text('TableOrViewName')), commandTimeout: reader.number('CommandTimeout') });
    readRejections(reader);
  },

  write(writer) {
    writer
      .add('TableOrViewName', doubleQuoted(writer.properties.table), { ...expressible, ...multiline })
      .add('BatchSize', 0, expressible)
      .add('CommandTimeout', writer.properties.commandTimeout, expressible)
      .add('UseBulkInsertWhenPossible', true, expressible);
    refuseMode(writer);
    refuseVariables(writer);
    writeRejections(writer);
  },
};
