import { postgres } from '@millrace/shared/connections';
import { UserError } from '../../user-error.ts';
import type { ParsedConnectionString } from '../connector.ts';
import { checkedSettings } from '../settings.ts';

/** The modes of libpq that Millrace lacks become the next stricter one. */
const sslModes: Readonly<Record<string, string>> = { allow: 'prefer', 'verify-ca': 'verify-full' };

const understood = ['host', 'port', 'dbname', 'user', 'password', 'sslmode', 'connect_timeout'];
const harmless = ['application_name', 'channel_binding', 'client_encoding'];

/** A URL's parts, under the names of the query parameters that can stand in for them. */
function partsOf(text: string): Map<string, string> {
  try {
    const { hostname, port, pathname, username, password, searchParams } = new URL(text);
    const parts = { host: hostname.replace(/^\[|\]$/g, ''), port, dbname: pathname.slice(1), user: username, password };
    const given = Object.entries(parts).map(([name, value]) => [name, decodeURIComponent(value)] as const);
    return new Map([...given, ...searchParams].filter(([, value]) => value !== ''));
  } catch {
    throw new UserError(
      'The connection string is not a valid URL. Percent-encode characters such as @, /, # and % in the password.',
    );
  }
}

export function parseUrl(text: string): ParsedConnectionString {
  const parts = partsOf(text);
  const unknown = [...parts.keys()].find((name) => !understood.includes(name) && !harmless.includes(name));
  if (unknown) throw new UserError(`The connection string's option ${unknown} is not supported. Remove it.`);
  const [host, port, database, user, secret, ssl, timeout] = understood.map((name) => parts.get(name));
  const settings = checkedSettings(postgres, {
    host,
    port: port && Number(port),
    database,
    user,
    ssl: ssl && (sslModes[ssl] ?? ssl),
    connectTimeout: Number(timeout) || undefined,
  });
  return { settings, ...(secret !== undefined && { secret }) };
}
