import { otherDatabase, postgres, sqlite, sqlserver } from '../../connections/index.ts';
import type { Connection } from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { foreignOf } from '../carry/foreign.ts';
import { dts, dtsAttribute } from '../xml/element.ts';
import {
  ConnectionString,
  entraMethods,
  inBraces,
  inQuotes,
  joinPairs,
  type Pairs,
  settingsIn,
} from './connection-string.ts';
import { type ConnectionMapping, type Provider, providerOf } from './mapping.ts';

const drivers: readonly [kind: string, name: RegExp][] = [
  ['sqlserver', /^SQLNCLI|^SQLOLEDB|^MSOLEDBSQL|SQL Server|SQL Native Client|\.SqlClient\./i],
  ['postgres', /postgres|npgsql|PGNP/i],
  ['sqlite', /sqlite/i],
];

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

/** `options` is what an imported string said besides the settings, its driver included. */
function connectionStringOf(connection: Connection, provider: Provider, options: string | undefined): string {
  if (connection.kind === otherDatabase.kind) return String(connection.settings.connectionString ?? '');
  const rest = options ?? driverOf(connection, provider);
  const isOdbc = provider !== 'OLEDB' && new ConnectionString(rest).peek('driver') !== undefined;
  return joinPairs(pairsOf(connection, provider), isOdbc ? inBraces : inQuotes) + rest;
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
  },

  read(inner, creationName) {
    const connectionString = dtsAttribute(inner, 'ConnectionString') ?? '';
    const text = new ConnectionString(connectionString);
    const provider = text.peek('driver') ?? text.peek('provider') ?? creationName.replace(/^ADO\.NET:|,.*/g, '');
    const kind = drivers.find(([, name]) => name.test(provider))?.[0] ?? otherDatabase.kind;
    const settings = settingsIn(text, kind);
    return settings ? { kind, settings, options: text.rest } : { kind, settings: { provider, connectionString } };
  },

  write(connection, note) {
    const { kind, name } = connection;
    const [provider, options] = [providerOf(connection), foreignOf(connection).options?.[kind]];
    if (options === undefined && (kind === postgres.kind || kind === sqlite.kind))
      note(`SSIS has no driver of its own for ${name}, so it is written for the ODBC driver ${odbcDrivers[kind]}.`);
    return {
      creationName: creationNameOf(connection, provider),
      inner: dts('ConnectionManager', { ConnectionString: connectionStringOf(connection, provider, options) }),
    };
  },
};
