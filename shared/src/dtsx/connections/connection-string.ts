import type { Properties } from '../../document/index.ts';
import { nameFor, type Settings, stored } from '../settings.ts';
import { integerIn } from '../xml/element.ts';

/** A setting's value: in quotes or braces, or else up to the next semicolon. */
export const valuePattern = String.raw`"(?:[^"]|"")*"|'(?:[^']|'')*'|\{(?:[^}]|\}\})*\}|[^;]*`;
const pairPattern = new RegExp(String.raw`(?:^|;)([^=;]+)=\s*(${valuePattern})`, 'g');

export function unquote(value: string): string {
  const close = { '"': '"', "'": "'", '{': '}' }[value.charAt(0)];
  return close && value.length > 1 && value.endsWith(close)
    ? value.slice(1, -1).replaceAll(close + close, close)
    : value;
}

/** The settings of an OLE DB, ADO.NET or ODBC connection string. It knows which of them nobody has asked for. */
export class ConnectionString {
  readonly #pairs: { key: string; value: string; text: string; isTaken?: boolean }[];

  constructor(text: string) {
    this.#pairs = Array.from(text.matchAll(pairPattern), ([, key = '', value = '']) => ({
      key: key.toLowerCase().replace(/\s/g, ''),
      value: unquote(value.trim()),
      text: `${key.trim()}=${value.trim()};`,
    }));
  }

  /** Keys go in lower case, without spaces. As in the drivers, the last value counts. */
  peek(...keys: string[]): string | undefined {
    return this.#pairs.findLast(({ key }) => keys.includes(key))?.value;
  }

  take(...keys: string[]): string | undefined {
    for (const pair of this.#pairs) pair.isTaken ||= keys.includes(pair.key);
    return this.peek(...keys);
  }

  get rest(): string {
    return this.#pairs.flatMap(({ text, isTaken }) => (isTaken ? [] : [text])).join('');
  }
}

export type Pairs = Readonly<Record<string, string | number | false | undefined>>;

/** How OLE DB and ADO.NET guard a value. */
export const inQuotes = (value: string): string =>
  /[;"']|^[\s{]|\s$/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;

/** How ODBC does. It would take quotes for part of the value. */
export const inBraces = (value: string): string =>
  /[;{}]|^[\s"']|\s$/.test(value) ? `{${value.replaceAll('}', '}}')}}` : value;

/** Empty values are left out. */
export const joinPairs = (pairs: Pairs, guarded = inQuotes): string =>
  Object.entries(pairs)
    .flatMap(([key, value]) => (value ? [`${key}=${guarded(String(value))};`] : []))
    .join('');

const isYes = (text: string | undefined): boolean => /^(true|yes|sspi|mandatory)$/i.test(text ?? '');

export const entraMethods = {
  entraPassword: 'ActiveDirectoryPassword',
  entraServicePrincipal: 'ActiveDirectoryServicePrincipal',
  entraManagedIdentity: 'ActiveDirectoryMSI',
  entraDefault: 'ActiveDirectoryIntegrated',
};

/** `tcp:host\instance,port` */
function serverSettings(server: string): Settings {
  const [, host = '', instance, port] = /^(?:(?:tcp|np|lpc):)?([^\\,]*)(?:\\([^,]*))?(?:,(.*))?$/is.exec(server) ?? [];
  return { host: /^(\.|\(local\)|)$/i.test(host.trim()) ? 'localhost' : host.trim(), instance, port: integerIn(port) };
}

function signInSettings(text: ConnectionString): Settings {
  const login = text.take('userid', 'uid', 'user');
  const method = text.take('authentication')?.replace(/\s/g, '').replace('ManagedIdentity', 'MSI');
  const isWindows = isYes(text.take('integratedsecurity', 'trusted_connection'));
  const entra = /^ActiveDirectory/i.test(method ?? '') && (nameFor(entraMethods, method) ?? 'entraDefault');
  const authentication = entra || (isWindows ? 'ntlm' : 'sql');
  if (authentication === 'entraServicePrincipal' || authentication === 'entraManagedIdentity')
    return { authentication, clientId: login };
  const [user, domain] = authentication === 'ntlm' ? (login?.split('\\').reverse() ?? []) : [login];
  return { authentication, user, domain };
}

/** SSIS's drivers do not encrypt unless they are asked to, apart from the newest and those that reach Azure. */
function sqlServerSettings(text: ConnectionString): Settings {
  const server = text.take('datasource', 'server', 'address', 'addr', 'networkaddress') ?? '';
  const encrypts = /SQL19|Driver 1[89]|\.windows\.net/i.test(`${text.peek('provider', 'driver')} ${server}`);
  const encrypt = text.take('encrypt', 'useencryptionfordata') ?? String(encrypts);
  return {
    ...serverSettings(server),
    database: text.take('initialcatalog', 'database'),
    ...signInSettings(text),
    encrypt: /^strict$/i.test(encrypt) ? 'strict' : isYes(encrypt) ? 'mandatory' : 'optional',
    trustServerCertificate: isYes(text.take('trustservercertificate')) || undefined,
    hostNameInCertificate: text.take('hostnameincertificate'),
    readOnlyIntent: /^readonly$/i.test(text.take('applicationintent') ?? '') || undefined,
    multiSubnetFailover: isYes(text.take('multisubnetfailover')) || undefined,
    connectTimeout: integerIn(text.take('connecttimeout', 'connectiontimeout')) || undefined,
  };
}

function postgresSettings(text: ConnectionString): Settings {
  const mode = text.take('sslmode')?.toLowerCase();
  return {
    host: text.take('server', 'servername', 'host', 'datasource'),
    port: integerIn(text.take('port')),
    database: text.take('database', 'initialcatalog', 'location'),
    user: text.take('uid', 'userid', 'username'),
    ssl: ['prefer', 'require', 'verify-full', 'disable'].find((each) => each === mode),
  };
}

const sqliteSettings = (text: ConnectionString): Settings => ({ path: text.take('database', 'datasource') });

const readers = new Map([
  ['sqlserver', sqlServerSettings],
  ['postgres', postgresSettings],
  ['sqlite', sqliteSettings],
]);

export const settingsIn = (text: ConnectionString, kind: string): Settings | undefined => readers.get(kind)?.(text);

/** What a connection string says for a database of this kind. It gives only the settings that it has. */
export function parseConnectionString(text: string, kind = 'sqlserver'): { settings: Properties; password?: string } {
  const pairs = new ConnectionString(text);
  return { settings: stored(settingsIn(pairs, kind) ?? {}), password: pairs.take('password', 'pwd') };
}
