import {
  driverIn,
  inBraces,
  inQuotes,
  joinPairs,
  Keywords,
  otherDatabase,
  type Pairs,
  postgres,
  readConnectionString,
  sqlite,
  sqlserver,
  squashed,
} from '../../connections/index.ts';
import type { Connection, Properties } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { foreignOf } from '../carry/foreign.ts';
import type { Settings } from '../settings.ts';
import { dts, dtsAttribute, integerIn, type XmlElement } from '../xml/element.ts';
import { type ConnectionMapping, type Provider, providerOf } from './mapping.ts';

const entraMethods = {
  entraPassword: 'ActiveDirectoryPassword',
  entraServicePrincipal: 'ActiveDirectoryServicePrincipal',
  entraManagedIdentity: 'ActiveDirectoryMSI',
  entraDefault: 'ActiveDirectoryIntegrated',
};

/** For a string that does not say. Only the newest drivers, Azure and the `Authentication` keyword demand it. */
function defaultEncryption(driver: string, { host, authentication = 'ntlm' }: Properties): string {
  const isNew = /SQL19|Driver (1[89]|[2-9]\d)|Microsoft\.Data\.SqlClient/i.test(driver);
  return isNew || /\.windows\.net$/i.test(String(host)) || authentication !== 'ntlm' ? 'mandatory' : 'optional';
}

/** Visual Studio gives every connection manager one retry, which is too few for a database that is waking up. */
function retriesOf(inner: XmlElement | undefined): Settings {
  const [count = 1, interval] = ['Count', 'Interval'].map((name) =>
    integerIn(dtsAttribute(inner, `ConnectRetry${name}`)),
  );
  return count === 1
    ? {}
    : { connectRetryCount: Math.min(count, 255), connectRetryInterval: interval && Math.min(interval, 60) };
}

function sqlServerPairs({ settings }: Connection, provider: Provider): Pairs {
  const values = parseSettings(sqlserver.settings, settings).values;
  const { host, instance, port, database, authentication, encrypt, user, domain, clientId } = values;
  const isOleDb = provider === 'OLEDB';
  const [server, catalog, login, yes] =
    provider === 'ODBC' ? ['Server', 'Database', 'Uid', 'yes'] : ['Data Source', 'Initial Catalog', 'User ID', 'True'];
  const spaced = (key: string): string => (isOleDb ? key : key.replaceAll(' ', ''));
  const entra = Object.entries(entraMethods).find(([method]) => method === authentication)?.[1];
  return {
    [server]: host + (instance ? `\\${instance}` : port === 1433 ? '' : `,${port}`),
    [login]: authentication === 'ntlm' && domain ? `${domain}\\${user}` : user || clientId,
    [catalog]: database,
    [provider === 'ODBC' ? 'Trusted_Connection' : 'Integrated Security']:
      authentication === 'ntlm' && (isOleDb ? 'SSPI' : yes),
    Authentication: entra,
    [isOleDb ? 'Use Encryption for Data' : 'Encrypt']: { mandatory: yes, strict: 'Strict', optional: '' }[encrypt],
    [spaced('Trust Server Certificate')]: values.trustServerCertificate && yes,
    [spaced('Host Name In Certificate')]: values.hostNameInCertificate,
    [spaced('Application Intent')]: values.readOnlyIntent && 'ReadOnly',
    MultiSubnetFailover: values.multiSubnetFailover && yes,
    'Connect Timeout': values.connectTimeout !== 15 && values.connectTimeout,
  };
}

function pairsOf(connection: Connection, provider: Provider): Pairs {
  if (connection.kind === sqlserver.kind) return sqlServerPairs(connection, provider);
  if (connection.kind === sqlite.kind) return { Database: String(connection.settings.path ?? '') };
  const { host, port, database, user, ssl } = parseSettings(postgres.settings, connection.settings).values;
  return { Server: host, Port: port, Database: database, Uid: user, SSLmode: ssl };
}

const odbcDrivers: Record<string, string> = {
  sqlserver: 'ODBC Driver 17 for SQL Server',
  postgres: 'PostgreSQL Unicode',
  sqlite: 'SQLite3 ODBC Driver',
};

/** What names the driver, in a connection that was not imported as this kind. */
function driverOf({ kind }: Connection, provider: Provider): string {
  const odbc = `Driver={${odbcDrivers[kind]}};`;
  if (kind !== sqlserver.kind) return provider === 'OLEDB' ? `Provider=MSDASQL.1;${odbc}` : odbc;
  return { OLEDB: 'Provider=MSOLEDBSQL.1;Auto Translate=False;', 'ADO.NET': '', ODBC: odbc }[provider];
}

/** Settings that stand among the options, each with its keywords. OLE DB's comes first, and ODBC's last. */
const optionKeywords: Record<string, Record<string, readonly string[]>> = {
  sqlserver: {
    connectRetryCount: ['Connect Retry Count', 'ConnectRetryCount'],
    connectRetryInterval: ['Connect Retry Interval', 'ConnectRetryInterval'],
    language: ['Current Language', 'Language'],
  },
  postgres: { rootCertificate: ['Root Certificate', 'sslrootcert'], requireChannelBinding: ['channel_binding'] },
};

/** Rewrites the options whose settings have changed, and leaves the others where they stood. */
function updatedOptions({ kind, settings }: Connection, options: string, isOdbc: boolean): string {
  const { settings: schema } = kind === sqlserver.kind ? sqlserver : postgres;
  const valuesOf = (stored?: Properties): Properties => parseSettings(schema, stored).values;
  const [now, said, usual] = [valuesOf(settings), valuesOf(readConnectionString(options, kind)?.settings), valuesOf()];
  const changed = Object.entries(optionKeywords[kind] ?? {}).filter(([name]) => now[name] !== said[name]);
  const kept = new Keywords(options);
  kept.take(...changed.flatMap(([, keywords]) => keywords.map(squashed)));
  const added = changed
    .filter(([name]) => now[name] !== usual[name])
    .map(([name, keywords]) => [keywords.at(isOdbc ? -1 : 0), now[name] === true ? 'require' : String(now[name])]);
  return kept.rest + joinPairs(Object.fromEntries(added), isOdbc ? inBraces : inQuotes);
}

/** `options` is what an imported string said besides the settings, its driver included. */
function connectionStringOf(connection: Connection, provider: Provider, options: string | undefined): string {
  if (connection.kind === otherDatabase.kind) return String(connection.settings.connectionString ?? '');
  const rest = options ?? driverOf(connection, provider);
  const isOdbc = provider !== 'OLEDB' && new Keywords(rest).peek('driver') !== undefined;
  return (
    joinPairs(pairsOf(connection, provider), isOdbc ? inBraces : inQuotes) + updatedOptions(connection, rest, isOdbc)
  );
}

function creationNameOf({ kind }: Connection, provider: Provider): string {
  const type = kind === sqlserver.kind ? 'SqlClient.SqlConnection' : 'Odbc.OdbcConnection';
  const assembly = 'System.Data, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089';
  return provider === 'ADO.NET' ? `ADO.NET:System.Data.${type}, ${assembly}` : provider;
}

export const database: ConnectionMapping = {
  classes: ['OLEDB', 'ADO.NET', 'ODBC', 'ADO'],
  kinds: [sqlserver.kind, postgres.kind, sqlite.kind, otherDatabase.kind],
  expressions: {
    connectionString: 'ConnectionString',
    host: 'ServerName',
    database: 'InitialCatalog',
    user: 'UserName',
    password: 'Password',
    retainSameConnection: 'RetainSameConnection',
    connectRetryCount: 'ConnectRetryCount',
    connectRetryInterval: 'ConnectRetryInterval',
  },

  read(inner, creationName) {
    const connectionString = dtsAttribute(inner, 'ConnectionString') ?? '';
    const provider = driverIn(new Keywords(connectionString)) ?? creationName.replace(/^ADO\.NET:|,.*/g, '');
    const read = readConnectionString(connectionString, provider);
    if (!read) return { kind: otherDatabase.kind, settings: { provider, connectionString } };
    const { kind, settings, rest, faults, notes } = read;
    const unsaid = kind === sqlserver.kind && { encrypt: defaultEncryption(provider, settings), ...retriesOf(inner) };
    return { kind, settings: { ...unsaid, ...settings }, options: rest, notes: [...faults, ...notes] };
  },

  write(connection, note) {
    const { kind, name } = connection;
    const [provider, options] = [providerOf(connection), foreignOf(connection).options?.[kind]];
    if (options === undefined && (kind === postgres.kind || kind === sqlite.kind))
      note(`SSIS has no driver of its own for ${name}, so it is written for the ODBC driver ${odbcDrivers[kind]}.`);
    return {
      creationName: creationNameOf(connection, provider),
      inner: dts('ConnectionManager', {
        Retain: connection.retainSameConnection && 'True',
        ConnectionString: connectionStringOf(connection, provider, options),
      }),
    };
  },
};
