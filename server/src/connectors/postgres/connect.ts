import { readFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { postgres } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import pg, { type Client, type ClientConfig } from 'pg';
import type * as z from 'zod';
import type { Access } from '../../access.ts';
import { ConnectionError, messageOf } from '../../user-error.ts';
import { connectionFailure } from '../network.ts';
import { settingsOf } from '../settings.ts';
import { sessionSettings } from './spelling.ts';

type Settings = z.output<typeof postgres.settings>;

/** What pg has read from libpq's environment variables, and its type declarations leave out. */
type ConfiguredClient = Client & { readonly connectionParameters: object };

/** As in libpq, a root certificate is checked in every mode. Without one, any public authority will do, so the name is. */
async function tlsOf(
  { ssl, rootCertificate }: Settings,
  locate: (path: string) => string,
): Promise<ClientConfig['ssl']> {
  if (ssl === 'disable') return false;
  if (!rootCertificate) return { rejectUnauthorized: ssl.startsWith('verify') };
  const ca = await readFile(locate(rootCertificate)).catch((error: unknown) => {
    throw new ConnectionError(
      `Cannot read the root certificate ${rootCertificate}: ${messageOf(error)}. Check its path.`,
    );
  });
  return { ca, rejectUnauthorized: true, ...(ssl !== 'verify-full' && { checkServerIdentity: () => undefined }) };
}

/**
 * The server chooses how the client proves itself. This calls `refuse` for a choice that is not safe, before pg has
 * answered it.
 */
function vetAuthentication(
  { connection, ssl: isEncrypted }: Client,
  settings: Settings,
  refuse: (reason: string) => void,
): void {
  const isExposed = !isEncrypted && settings.ssl !== 'disable' && !settings.host.startsWith('/');
  if (isExposed) {
    connection.once('authenticationCleartextPassword', () => refuse('it asks for the password in the clear'));
  }
  if (!settings.requireChannelBinding) return;
  const refuseUnbound = (): void => refuse('it would sign in without channel binding');
  connection.once('authenticationCleartextPassword', refuseUnbound).once('authenticationMD5Password', refuseUnbound);
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    if (!isEncrypted || !mechanisms.includes('SCRAM-SHA-256-PLUS')) refuseUnbound();
  });
  connection.once('authenticationOk', refuseUnbound);
  connection.once('authenticationSASLFinal', () => connection.off('authenticationOk', refuseUnbound));
}

/** What every session starts with. `milliseconds` limits the wait for each answer. */
export async function applySessionSettings(client: Client, milliseconds?: number): Promise<void> {
  const apply = (text: string): Promise<unknown> => client.query({ text, ...{ query_timeout: milliseconds } });
  // The first lets the server notice a killed run. Before version 14, and on Windows, it has no such setting.
  await apply(`SET client_connection_check_interval = 1000; ${sessionSettings}`).catch((error: unknown) => {
    if (!(error instanceof pg.DatabaseError)) throw error;
    return apply(sessionSettings);
  });
}

async function openClient(config: ClientConfig, settings: Settings): Promise<Client> {
  const client = new pg.Client(config) as ConfiguredClient;
  // No value in the configuration can keep out PGOPTIONS, which could change the schema that a name refers to.
  Object.assign(client.connectionParameters, { options: undefined, replication: undefined });
  // Without a listener, a dropped connection would end the process. The statement under way reports it.
  client.on('error', () => {});
  let refusal: Error | undefined;
  vetAuthentication(client, settings, (reason) => {
    refusal = new Error(reason);
    client.connection.stream.destroy();
  });
  try {
    await client.connect();
    // pg's connect timeout ends with the sign-in, and the command timeout has yet to start.
    await applySessionSettings(client, config.connectionTimeoutMillis);
    return client;
  } catch (error) {
    void client.end();
    const isTlsOptional = settings.ssl === 'prefer' && !settings.requireChannelBinding;
    if (isTlsOptional && /does not support SSL/.test(messageOf(error)))
      return openClient({ ...config, ssl: false }, settings);
    throw refusal ?? error;
  }
}

/** Signs in. `server` is what messages call the database. */
export async function signIn(connection: Connection, access: Access): Promise<{ client: Client; server: string }> {
  const settings = settingsOf(postgres, connection);
  const { host, port } = settings;
  if (host === '') throw new ConnectionError(`The connection ${connection.name} names no host. Enter one.`);
  const server = `PostgreSQL at ${host}:${port}`;
  const password = access.secretOf(connection);
  // libpq's defaults, given here so that pg does not take them from the environment.
  const user = settings.user || userInfo().username;
  const config: ClientConfig = {
    host,
    port,
    user,
    database: settings.database || user,
    // As a function, so that pg never falls back on a password from this process's environment.
    password: () => password || Promise.reject(new Error('it asks for a password, and the connection has none')),
    ssl: await tlsOf(settings, (path) => access.resolvePath(connection, path)),
    sslnegotiation: 'postgres',
    enableChannelBinding: settings.requireChannelBinding,
    connectionTimeoutMillis: settings.connectTimeout * 1000,
    keepAlive: true,
    application_name: 'Millrace',
  };
  const client = await openClient(config, settings).catch((error: unknown) => {
    throw connectionFailure(server, error);
  });
  return { client, server };
}
