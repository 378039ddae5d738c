import { sqlite } from '@millrace/shared/connections';
import { UserError } from '../../user-error.ts';
import { createTableSql } from '../create-table.ts';
import type { Connector } from '../driver.ts';
import { doubleQuoted } from '../sql.ts';
import { proposeType } from './types.ts';

export const sqliteConnector: Connector = {
  kind: sqlite.kind,

  connect: async (...request) => (await import('./driver.ts')).connect(...request),

  parseConnectionString(text) {
    const path = /^sqlite:(?:\/\/)?(.*)$/is.exec(text)?.[1];
    if (path === '') throw new UserError('The connection string names no file. Write it as sqlite:PATH.');
    return path === undefined ? undefined : { settings: { path } };
  },

  proposeTable: (table, columns) => createTableSql(table, columns, doubleQuoted, proposeType),
};
