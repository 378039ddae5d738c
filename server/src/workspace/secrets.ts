import { connectionKindOf } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import { parseSettings } from '@millrace/shared/fields';
import * as z from 'zod';
import { UserError } from '../user-error.ts';
import { privateFolder } from './confine.ts';
import { readPrivateFile, writePrivateFile } from './private-files.ts';

/** Passwords by `secretKey`. */
export type Secrets = Readonly<Record<string, string>>;

const secretsFile = 'secrets.json';

const constantCase = (name: string): string =>
  name
    .toUpperCase()
    .match(/[A-Z0-9]+/g)
    ?.join('_') ?? 'PASSWORD';

/** The connection, naming a secret: its own, or else one called after it. */
export const withSecretName = (connection: Connection): Connection & { secret: string } => ({
  ...connection,
  secret: connection.secret ?? constantCase(connection.name),
});

/** A password is kept for one login on one server, so editing a connection cannot send it anywhere else. */
export function secretKey({ secret, kind, settings }: Connection): string {
  const schema = connectionKindOf(kind)?.settings;
  const { user, host, port, instance } = schema ? parseSettings(schema, settings).values : settings;
  return JSON.stringify([secret, kind, user, host, port, instance]);
}

export const secretVariable = (secret: string): string => `MILLRACE_SECRET_${constantCase(secret)}`;

/** The passwords that environment variables hold for these connections. */
export function secretsFromEnvironment(connections: readonly Connection[]): Secrets {
  return Object.fromEntries(
    connections.flatMap((connection) => {
      const value = connection.secret === undefined ? undefined : process.env[secretVariable(connection.secret)];
      return value === undefined ? [] : [[secretKey(connection), value]];
    }),
  );
}

export function storedSecrets(root: string): Secrets {
  const text = readPrivateFile(root, secretsFile) ?? '{}';
  try {
    return z.record(z.string(), z.string()).parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the file.
    throw new UserError(`${privateFolder}/${secretsFile} is damaged. Delete it, and type the passwords again.`);
  }
}

/** Returns the name of the secret. */
export function storeSecret(root: string, connection: Connection, password: string): string {
  const named = withSecretName(connection);
  const secrets = { ...storedSecrets(root), [secretKey(named)]: password };
  writePrivateFile(root, secretsFile, JSON.stringify(secrets, null, 2));
  return named.secret;
}
