import { postgres } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import { asSentence } from '@millrace/shared/wording';
import pg, { type Client, type ClientConfig } from 'pg';
import type { Access } from '../../access.ts';
import { rowStreamFromCsv } from '../../rows/row-stream.ts';
import { ConnectionError, messageOf, UserError } from '../../user-error.ts';
import { type Driver, RowRefusal } from '../driver.ts';
import { connectionFailure, connectionLost } from '../network.ts';
import { settingsOf } from '../settings.ts';
import { doubleQuoted, standardControl } from '../sql.ts';
import { runBatch } from './batch.ts';
import { actingKeysSql, describe, listTables, withPlaceholders } from './describe.ts';
import { prepareLoad } from './loader.ts';
import { readCsv } from './reader.ts';
import { inputText } from './types.ts';

/** Fixes the spelling of values, whatever the server's own defaults are. */
const sessionSettings = `SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3;
  SET bytea_output = hex; SET client_encoding = UTF8; SET standard_conforming_strings = on`;

/** By SQLSTATE, or by its class. A trigger's RAISE counts as a refusal, and so does a value too big for an index. */
const refusalKinds: Readonly<Record<string, RowRefusal['kind']>> = {
  '22001': 'truncation',
  '22003': 'overflow',
  '22008': 'overflow',
  '22': 'conversion',
  '23': 'integrity',
  '44': 'integrity',
  '54000': 'other',
  P0: 'other',
};

/** What most often trips up SQL that was written for another database. */
function adviceOn(code: string, message: string): string[] {
  if (code === '3F000') return ['Name another schema or none, or make it with CREATE SCHEMA.'];
  const isFolded = ['42P01', '42703'].includes(code) && /"[^"\p{Lu}]+" does not exist/u.test(message);
  return isFolded ? ['If the name has capitals, put it in double quotes.'] : [];
}

function explainServerError({ code = '', message, detail, hint, column }: pg.DatabaseError): UserError {
  const text = [message, detail, hint].flatMap((part) => (part ? [asSentence(part)] : [])).join(' ');
  const kind = refusalKinds[code] ?? refusalKinds[code.slice(0, 2)];
  if (kind) return new RowRefusal(text, kind, column);
  return new UserError([`PostgreSQL says: ${text}`, ...(hint ? [] : adviceOn(code, message))].join(' '));
}

async function openClient(config: ClientConfig, isTlsOptional: boolean): Promise<Client> {
  const client = new pg.Client(config);
  // Without a listener, a dropped connection would end the process. The statement under way reports it.
  client.on('error', () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    void client.end();
    if (isTlsOptional && /does not support SSL/.test(messageOf(error)))
      return openClient({ ...config, ssl: false }, false);
    throw error;
  }
}

export async function connect(connection: Connection, access: Access): Promise<Driver> {
  const settings = settingsOf(postgres, connection);
  const { host, port, database, user, ssl } = settings;
  if (host === '') throw new ConnectionError(`The connection ${connection.name} names no host. Enter one.`);
  const server = `PostgreSQL at ${host}:${port}`;
  const password = access.secretOf(connection);
  const config: ClientConfig = {
    host,
    port,
    user,
    database,
    // As a function, so that pg never falls back on a password from this process's environment.
    password: () => password || Promise.reject(new Error('it asks for a password, and the connection has none')),
    ssl: ssl !== 'disable' && { rejectUnauthorized: ssl === 'verify-full' },
    connectionTimeoutMillis: settings.connectTimeout * 1000,
    keepAlive: true,
    application_name: 'Millrace',
  };
  const open = (): Promise<Client> => openClient(config, ssl === 'prefer');
  const client = await open().catch((error: unknown) => {
    throw connectionFailure(server, error);
  });

  let isLost = false;
  client.on('error', () => {
    isLost = true;
  });
  let processId: number | undefined;
  try {
    await client.query(sessionSettings);
    processId = (await client.query<{ id: number }>('SELECT pg_backend_pid() AS id')).rows[0]?.id;
    // Lets the server notice a killed run. Before version 14, and on Windows, it has no such setting.
    await client.query('SET client_connection_check_interval = 1000').catch(() => {});
  } catch (error) {
    await client.end();
    throw connectionFailure(server, error);
  }

  async function cancel(): Promise<void> {
    const messenger = await open();
    await messenger.query('SELECT pg_cancel_backend($1)', [processId]).finally(() => messenger.end());
  }

  let commands = 0;
  return {
    control: standardControl,
    quote: doubleQuoted,
    actingKeysSql,
    listTables: () => listTables(client),
    describe: (subject) => describe(client, subject),
    read: (request) => rowStreamFromCsv(() => readCsv(client, request, cancel)),
    prepareLoad: (load) => prepareLoad(client, load),
    async prepareCommand(sql, markers) {
      const statement = { name: `millrace_${++commands}`, text: withPlaceholders(sql) };
      return async (row) => {
        await client.query({
          ...statement,
          values: markers.map(({ type }, index) => inputText(row[index] ?? null, type)),
        });
      };
    },
    async execute(sql) {
      const { command } = await client.query(sql);
      if (sql === standardControl.commit && command === 'ROLLBACK') {
        throw new UserError('PostgreSQL rolled the transaction back, since a statement in it had failed.');
      }
    },
    runBatch: (request) => runBatch(client, request),
    isInTransaction: async () => client.getTransactionStatus() !== 'I',
    explain(error) {
      const isServerError = error instanceof pg.DatabaseError;
      if (isLost || (isServerError && /^(08|57P)/.test(error.code ?? ''))) return connectionLost(server, error);
      return isServerError ? explainServerError(error) : error;
    },
    cancel,
    close: () => client.end(),
  };
}
