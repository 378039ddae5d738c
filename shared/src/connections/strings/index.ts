import type { Properties } from '../../document/common.ts';
import { parseSettings } from '../../fields/index.ts';
import { listOf } from '../../wording/index.ts';
import type { ConnectionKind } from '../connection-kind.ts';
import { postgres } from '../postgres.ts';
import { smtp } from '../smtp.ts';
import { sqlite } from '../sqlite.ts';
import { sqlserver } from '../sqlserver.ts';
import { joinPairs, Keywords, type Pairs } from './keywords.ts';
import { keywordsOfUrl, readPostgres } from './postgres.ts';
import { Reading, type Settings } from './reading.ts';
import { readMailServer, readSmtp } from './smtp.ts';
import { readServer, readSqlServer, serverKeys } from './sqlserver.ts';

export * from './keywords.ts';

/** All that a connection string says. No message repeats its password. */
export interface ConnectionString extends Pick<Reading, 'resets' | 'faults' | 'notes'> {
  readonly kind: string;
  /** Only those that it names. */
  readonly settings: Properties;
  readonly secret?: string;
  /** Its driver, and the other keywords that an export must write again. */
  readonly rest: string;
}

interface Server {
  readonly kind: ConnectionKind;
  read(reading: Reading): Settings;
}

interface Database extends Server {
  /** Matches the names of its OLE DB providers, ODBC drivers and ADO.NET classes. */
  readonly drivers: RegExp;
}

function readSqlite({ keywords, faults }: Reading): Settings {
  const path = keywords.take('database', 'datasource');
  keywords.peek('version', 'pooling');
  if (!path) faults.push('It names no file. Write it as sqlite:PATH.');
  return { path };
}

const sqlServerDrivers = /^SQLNCLI|^SQLOLEDB|^MSOLEDBSQL|SQL ?Server|SQL Native Client|\.SqlClient\./i;
const onSqlServer: Database = { kind: sqlserver, drivers: sqlServerDrivers, read: readSqlServer };
const onPostgres: Database = { kind: postgres, drivers: /postgres|npgsql|PGNP/i, read: readPostgres };
const onSqlite: Database = { kind: sqlite, drivers: /sqlite/i, read: readSqlite };
const onSmtp: Server = { kind: smtp, read: readSmtp };

/** Leaves out those that are not given, and those that do not fit, which become faults. */
function checked({ settings: schema }: ConnectionKind, given: Settings, faults: string[]): Properties {
  const named = Object.entries(given).flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const]));
  const misfits = parseSettings(schema, Object.fromEntries(named)).faults;
  faults.push(...misfits.map(({ message }) => `It has a bad setting. ${message}`));
  return Object.fromEntries(named.filter(([name]) => !misfits.some((misfit) => misfit.name === name)));
}

function readAs({ kind, read }: Server, keywords: Keywords): ConnectionString {
  const reading = new Reading(keywords);
  const { resets, faults, notes } = reading;
  if (keywords.isMalformed) faults.push('It is malformed. Put a value that holds ; or a quote mark in quotes.');
  const settings = checked(kind, read(reading), faults);
  const secret = keywords.take('password', 'pwd', 'accesstoken');
  const { unread, rest } = keywords;
  // These kinds' options can choose a server, a schema or encryption, so it is not safe to go on without one.
  const findings = kind === postgres || kind === smtp ? faults : notes;
  if (unread.length > 0) findings.push(`Millrace has no setting for ${listOf(unread, Infinity)}.`);
  return { kind: kind.kind, settings, secret, resets, faults, notes, rest };
}

function readUrl(server: Server, text: string, defaults?: Pairs): ConnectionString {
  const keywords = keywordsOfUrl(text, defaults);
  const read = readAs(server, keywords ?? new Keywords(''));
  if (!keywords)
    read.faults.unshift('It is not a valid URL. Percent-encode characters such as @, /, # and % in the password.');
  return read;
}

/** The name of the OLE DB provider or ODBC driver, if the string has one. */
export function driverIn(keywords: Keywords): string | undefined {
  const provider = keywords.peek('provider');
  return keywords.peek('driver') ?? provider;
}

/**
 * Reads a pasted, imported or computed connection string. `driver` stands in when the string names none: an ADO.NET
 * class, or a kind of connection. Undefined when the string is not for a server that Millrace knows.
 */
export function readConnectionString(text: string, driver?: string): ConnectionString | undefined {
  if (/^postgres(ql)?:\/\//i.test(text)) return readUrl(onPostgres, text);
  if (/^smtp:\/\//i.test(text)) return readUrl(onSmtp, text, { port: 25, encryption: 'prefer' });
  if (/^smtps:\/\//i.test(text)) return readUrl(onSmtp, text, { port: 465, encryption: 'tls' });
  const path = /^sqlite:(?:\/\/)?(.*)$/is.exec(text)?.[1];
  if (path !== undefined) return readAs(onSqlite, new Keywords(joinPairs({ Database: path })));

  const has = (...keys: string[]): boolean => new Keywords(text).peek(...keys) !== undefined;
  const keywords = new Keywords(text);
  if (has('smtpserver')) return readAs(onSmtp, keywords);
  const name = driverIn(keywords) ?? driver;
  const guess = has('host', 'username', 'sslmode') ? onPostgres : has(...serverKeys) ? onSqlServer : undefined;
  const database = name ? [onSqlServer, onPostgres, onSqlite].find(({ drivers }) => drivers.test(name)) : guess;
  return database && readAs(database, keywords);
}

/** The settings that a server's name stands for. SQL Server's can hold an instance or a port. */
export function readServerName(kind: string, name: string): Pick<ConnectionString, 'settings' | 'faults'> {
  const faults: string[] = [];
  if (kind === smtp.kind) return { settings: checked(smtp, readMailServer(name), faults), faults };
  if (kind !== sqlserver.kind) return { settings: { host: name }, faults };
  return { settings: { instance: '', ...checked(sqlserver, readServer(name, { faults }), faults) }, faults };
}
