import { joinPairs, Keywords, type Pairs } from './keywords.ts';
import { numberIn, type Reading, type Settings } from './reading.ts';

/** They tune libpq, Npgsql or the ODBC driver, and change neither the rows nor who can read them. */
const tuningKeys = `applicationname clientencoding commandtimeout keepalive maximumpoolsize maxpoolsize minimumpoolsize
  minpoolsize persistsecurityinfo pooling`.split(/\s+/);

/** `allow`, which encrypts only when it must, becomes the next stricter mode. */
const sslModes = {
  disable: 'disable',
  allow: 'prefer',
  prefer: 'prefer',
  require: 'require',
  verifyca: 'verify-ca',
  verifyfull: 'verify-full',
};

/** Node and browsers both have it, and `shared` is compiled without the types of either. */
declare const URL: new (
  text: string,
) => Record<'hostname' | 'port' | 'pathname' | 'username' | 'password', string> & { searchParams: Iterable<string[]> };

/** A URL's parts and options, under libpq's keywords. Undefined if it is no URL. */
export function keywordsOfUrl(text: string, defaults: Pairs = {}): Keywords | undefined {
  try {
    const { hostname, port, pathname, username, password, searchParams } = new URL(text);
    const parts = { host: hostname.replace(/^\[|\]$/g, ''), port, dbname: pathname.slice(1), user: username, password };
    const decoded = Object.entries(parts).map(([name, value]) => [name, decodeURIComponent(value)]);
    return new Keywords(
      joinPairs(defaults) +
        [...decoded, ...searchParams].map(([name = '', value]) => joinPairs({ [name]: value })).join(''),
    );
  } catch {
    return undefined;
  }
}

function readTls(reading: Reading): Settings {
  const { keywords } = reading;
  const ssl = reading.choice('Encryption (sslmode)', keywords.take('sslmode'), sslModes, sslModes.verifyfull);
  const root = keywords.peek('sslrootcert', 'rootcertificate');
  const bindings = { require: true, prefer: false, disable: false };
  return {
    // libpq's word for the authorities that the machine trusts.
    ...(root === 'system' ? { ssl: sslModes.verifyfull } : { ssl, rootCertificate: root }),
    requireChannelBinding: reading.choice('channel_binding', keywords.peek('channelbinding'), bindings, true),
  };
}

export function readPostgres(reading: Reading): Settings {
  const { keywords } = reading;
  keywords.peek(...tuningKeys);
  const server = keywords.take('server', 'servername', 'host', 'datasource');
  const [, host = server, portOfHost] = /^([^:]+):(\d+)$/.exec(server ?? '') ?? [];
  return {
    host,
    port: numberIn(portOfHost ?? keywords.take('port')),
    database: keywords.take('database', 'dbname', 'initialcatalog', 'location'),
    user: keywords.take('uid', 'user', 'userid', 'username'),
    ...readTls(reading),
    connectTimeout: reading.connectTimeout(keywords.peek('connecttimeout', 'timeout')),
  };
}
