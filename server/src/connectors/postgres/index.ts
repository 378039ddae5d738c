import { postgres } from '@millrace/shared/connections';
import { createTableSql } from '../create-table.ts';
import type { Connector } from '../driver.ts';
import { doubleQuoted } from '../sql.ts';
import { parseUrl } from './connection-string.ts';
import { proposeType } from './types.ts';

export const postgresConnector: Connector = {
  kind: postgres.kind,
  connect: async (connection, access) => (await import('./driver.ts')).connect(connection, access),
  parseConnectionString: (text) => (/^postgres(ql)?:\/\//i.test(text) ? parseUrl(text) : undefined),
  proposeTable: (table, columns) => createTableSql(table, columns, doubleQuoted, proposeType),
};
