import { isAbsolute, resolve } from 'node:path';
import type { Connection } from '@millrace/shared/document';
import { parseConnectionString } from '../connectors/index.ts';
import { portablePath } from '../portable-path.ts';
import { type Secrets, secretKey, secretsFromEnvironment, withSecretName } from '../workspace/secrets.ts';

interface Folders {
  /** Where a relative path starts as it was typed. */
  readonly typedIn: string;
  /** Where it must start as it is saved. */
  readonly savedIn: string;
}

export const savedPath = (path: string, { typedIn, savedIn }: Folders): string =>
  isAbsolute(path) ? path : portablePath(savedIn, resolve(typedIn, path));

/** A connection manager for a string. Its password, from the string or the environment, comes back apart from it. */
export function connectionFrom(
  name: string,
  text: string,
  folders: Folders,
): { connection: Connection; secrets: Secrets } {
  const { kind, settings, secret: password } = parseConnectionString(text);
  const located =
    typeof settings.path === 'string' ? { ...settings, path: savedPath(settings.path, folders) } : settings;
  const bare: Connection = { name, kind, settings: located };
  const named = withSecretName(bare);
  const secrets = password === undefined ? secretsFromEnvironment([named]) : { [secretKey(named)]: password };
  const needsSecret = Object.keys(secrets).length > 0 && settings.path === undefined;
  return needsSecret ? { connection: named, secrets } : { connection: bare, secrets: {} };
}
