import { sqlserver } from '@millrace/shared/connections';
import { createTableSql } from '../create-table.ts';
import type { Connector } from '../driver.ts';
import { addressOf, parseKeywords } from './connection-string.ts';
import { quote } from './sql-text.ts';
import { nativeTypeOf } from './types.ts';

export const sqlserverConnector: Connector = {
  kind: sqlserver.kind,
  connect: async (connection, access) => (await import('./driver.ts')).connect(connection, access),
  parseConnectionString: parseKeywords,
  parseHost(text) {
    const { host, instance, port } = addressOf(text);
    return { host, instance: instance ?? '', ...(port !== undefined && { port }) };
  },
  proposeTable: (table, columns) => createTableSql(table, columns, quote, nativeTypeOf),
};
