import { sqlserver } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import mssql from 'mssql';
import { RequestError, type Connection as TdsConnection } from 'tedious';
import type { Access } from '../../access.ts';
import { rowStreamFromBatches } from '../../rows/row-stream.ts';
import { ConnectionError } from '../../user-error.ts';
import type { Driver } from '../driver.ts';
import { connectionFailure, connectionLost } from '../network.ts';
import { settingsOf } from '../settings.ts';
import { runBatch } from './batch.ts';
import { configOf } from './config.ts';
import { actingKeysSql, describe, listTables } from './describe.ts';
import { explainMessages } from './errors.ts';
import { prepareLoad } from './loader.ts';
import { readBatches } from './reader.ts';
import { quote } from './sql-text.ts';
import { query, run } from './wire.ts';

/** mssql signs in. Its requests can neither stream a bulk load nor stay exact, so the tedious connection runs them. */
export async function connect(connection: Connection, access: Access): Promise<Driver> {
  const settings = settingsOf(sqlserver, connection);
  const { host, instance, port } = settings;
  if (host === '') throw new ConnectionError(`The connection ${connection.name} names no server. Enter one.`);
  const server = `SQL Server at ${host}${instance ? `\\${instance}` : `,${port}`}`;
  const secret = sqlserver.secretLabel?.(settings) ? access.secretOf(connection) : undefined;

  // Without a listener, a dropped connection would end the process. The statement under way reports it.
  const pool = new mssql.ConnectionPool(configOf(settings, secret)).on('error', () => {});
  let tds: TdsConnection;
  try {
    await pool.connect();
    tds = (await pool.pool.acquire().promise) as TdsConnection;
  } catch (error) {
    await pool.close();
    throw connectionFailure(server, (error instanceof mssql.ConnectionError && error.originalError) || error);
  }

  let isLost = false;
  const markLost = (): void => {
    isLost = true;
  };
  tds.on('error', markLost).on('end', markLost);
  let closing: Promise<void> | undefined;

  return {
    control: {
      begin: 'BEGIN TRANSACTION',
      commit: 'COMMIT TRANSACTION',
      save: 'SAVE TRANSACTION millrace',
      release: undefined,
      undo: 'ROLLBACK TRANSACTION millrace',
    },
    quote,
    actingKeysSql,
    listTables: () => listTables(tds),
    describe: (subject) => describe(tds, subject),
    read: (request) => rowStreamFromBatches(() => readBatches(tds, request)),
    prepareLoad: (load) => prepareLoad(tds, load),
    prepareCommand: async (sql, markers) => (row) =>
      run(tds, { sql, parameters: markers.map(({ type }, index) => ({ type, value: row[index] ?? null })) }),
    execute: (sql) => run(tds, { sql }),
    runBatch: (request) => runBatch(tds, request),
    isInTransaction: async () => (await query(tds, 'SELECT @@TRANCOUNT AS depth'))[0]?.depth !== '0',
    explain(error) {
      const errors: unknown[] = error instanceof AggregateError ? error.errors : [error];
      if (isLost || tds.closed) return connectionLost(server, errors[0]);
      return errors.every((each) => each instanceof RequestError) ? explainMessages(errors) : error;
    },
    cancel: async () => void tds.cancel(),
    close() {
      if (!closing) pool.pool.release(tds);
      closing ??= pool.close();
      return closing;
    },
  };
}
