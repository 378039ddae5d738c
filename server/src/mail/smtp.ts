import { readFile } from 'node:fs/promises';
import { smtp } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import SMTPConnection from 'nodemailer/lib/smtp-connection';
import type * as z from 'zod';
import type { Access } from '../access.ts';
import { connectionFailure } from '../connectors/network.ts';
import { UnknownOutcome } from '../connectors/outcome.ts';
import { settingsFrom } from '../formats/settings.ts';
import { ConnectionError, messageOf, UserError } from '../user-error.ts';

type Settings = z.output<typeof smtp.settings>;

export interface Message {
  readonly envelope: { from: string; to: string[] };
  readonly content: Buffer;
}

export interface Delivery {
  readonly accepted: readonly string[];
  /** Each address, with the server's words. */
  readonly rejected: readonly string[];
}

/** Throws an `UnknownOutcome` if the server's answer never comes. */
export type Send = (message: Message) => Promise<Delivery>;

const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host);

async function optionsOf(settings: Settings, connection: Connection, access: Access): Promise<SMTPConnection.Options> {
  const { host, port, encryption, user, rootCertificate, timeout } = settings;
  const readRoot = (): Promise<Buffer> =>
    readFile(access.resolvePath(connection, rootCertificate)).catch((error: unknown) => {
      throw new ConnectionError(`The root certificate of ${connection.name} cannot be read (${messageOf(error)}).`);
    });
  // A relay on this machine seldom has a certificate that can be checked, and no other machine is on the way to it.
  const isLocalRelay = encryption === 'prefer' && isLoopback(host) && !user && !rootCertificate;
  const ignoreTLS = encryption === 'none' || isLocalRelay;
  return {
    host,
    port,
    secure: encryption === 'tls',
    requireTLS: encryption === 'starttls',
    ignoreTLS,
    tls: { rejectUnauthorized: true, ...(rootCertificate && !ignoreTLS && { ca: await readRoot() }) },
    allowInternalNetworkInterfaces: true,
    connectionTimeout: timeout * 1000,
    greetingTimeout: timeout * 1000,
    socketTimeout: timeout * 1000,
  };
}

/** Why the password may not be sent over a connection, if it may not. */
export const loginFault = ({ host, allowClearLogin }: Settings, isEncrypted: boolean): string | undefined =>
  isEncrypted || allowClearLogin || isLoopback(host)
    ? undefined
    : `The connection to ${host} is not encrypted, so the password was not sent. Choose a port with TLS, or turn on Allow a login without encryption.`;

const rejectionsIn = ({ rejectedErrors = [] }: Pick<SMTPConnection.SMTPError, 'rejectedErrors'>): string[] =>
  rejectedErrors.map(({ recipient, response }) => `${recipient} (${response})`);

function failureToSend(server: string, error: SMTPConnection.SMTPError): UserError {
  const rejected = rejectionsIn(error);
  if (rejected.length > 0) return new UserError(`${server} refused every recipient: ${rejected.join(', ')}.`);
  if (error.responseCode || error.code === 'EENVELOPE' || error.command === 'API')
    return new UserError(`${server} refused the message: ${error.response ?? error.message}`);
  return new UnknownOutcome(
    `${server} did not answer (${error.message}), so the message may or may not have been sent.`,
  );
}

/** Connects and signs in, lends the means to send, and always disconnects. */
export async function withMailServer<Result>(
  connection: Connection,
  access: Access,
  use: (send: Send) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  access.admit?.(connection);
  const settings = settingsFrom(smtp.settings, connection.settings);
  const { user } = settings;
  const pass = user && access.secretOf(connection);
  if (user && !pass) throw new ConnectionError(`${connection.name} has no password for ${user}. Give one, or no user.`);
  const [server, client] = [
    smtp.summarize(settings),
    new SMTPConnection(await optionsOf(settings, connection, access)),
  ];
  signal?.throwIfAborted();

  // The client tells of a lost connection by an event, and not always to the callback that waits.
  let abandon: (error: unknown) => void = () => {};
  const step = <Value>(start: (done: (error?: Error | null, value?: Value) => void) => void): Promise<Value> =>
    new Promise((resolve, reject) => {
      abandon = reject;
      start((error, value) => (error ? reject(error) : resolve(value as Value)));
    });
  const cancel = (): void => abandon(new Error('the run was cancelled'));
  const failToConnect = (error: unknown): never => {
    signal?.throwIfAborted();
    throw connectionFailure(server, error);
  };
  client.on('error', (error) => abandon(error));
  signal?.addEventListener('abort', cancel);
  try {
    await step((done) => client.connect(done)).catch(failToConnect);
    const fault = user && loginFault(settings, client.secure);
    if (fault) throw new ConnectionError(fault);
    if (user) {
      await step((done) => client.login({ user, pass }, done)).catch((error: SMTPConnection.SMTPError) => {
        if (!error.responseCode) failToConnect(error);
        throw new ConnectionError(
          `${server} refused the login of ${user} (${error.response}). Check it and its password.`,
        );
      });
    }
    return await use(async ({ envelope, content }) => {
      signal?.throwIfAborted();
      const sending = step<SMTPConnection.SentMessageInfo>((done) => client.send(envelope, content, done));
      const info = await sending.catch((error: SMTPConnection.SMTPError) =>
        Promise.reject(failureToSend(server, error)),
      );
      return { accepted: info.accepted, rejected: rejectionsIn(info) };
    });
  } finally {
    signal?.removeEventListener('abort', cancel);
    if (!signal?.aborted && !client.destroyed) client.quit();
    client.close();
  }
}
