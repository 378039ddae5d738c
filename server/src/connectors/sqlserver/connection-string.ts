import { sqlserver } from '@millrace/shared/connections';
import { parse } from '@tediousjs/connection-string';
import { UserError } from '../../user-error.ts';
import type { ParsedConnectionString } from '../connector.ts';
import { checkedSettings } from '../settings.ts';

const namesServer = /(^|;)\s*(server|data source|addr|address|network address)\s*=/i;

/** By the value of `Authentication`, in lower case and without spaces. */
const logins: Readonly<Record<string, string>> = {
  sqlpassword: 'sql',
  activedirectorypassword: 'entraPassword',
  activedirectoryserviceprincipal: 'entraServicePrincipal',
  activedirectorymanagedidentity: 'entraManagedIdentity',
  activedirectorymsi: 'entraManagedIdentity',
  activedirectorydefault: 'entraDefault',
};

const squash = (text: string): string => text.toLowerCase().replaceAll(' ', '');

/** ADO.NET, OLE DB and ODBC spell one keyword with and without spaces. */
function keywordsOf(text: string): Map<string, string> {
  try {
    return new Map([...parse(text)].filter(([, value]) => value !== '').map(([key, value]) => [squash(key), value]));
  } catch {
    throw new UserError('The connection string is malformed. Put a value that holds ; or a quote mark in quotes.');
  }
}

function flag(value: string | undefined): boolean | undefined {
  if (value === undefined) return undefined;
  if (/^(true|yes|sspi|mandatory|false|no|optional)$/i.test(value)) return !/^(false|no|optional)$/i.test(value);
  throw new UserError('A switch in the connection string is neither true nor false. Check its spelling.');
}

function encryptionOf(value: string | undefined): string | undefined {
  if (value === undefined || squash(value) === 'strict') return value && 'strict';
  return flag(value) ? 'mandatory' : 'optional';
}

/** `[tcp:]host[\instance][,port]`. A port makes the instance's name needless. */
export function addressOf(server: string): { host: string; instance?: string; port?: number } {
  if (/^(np:|lpc:|\\\\|\(localdb\))/i.test(server)) {
    throw new UserError('Named pipes, shared memory and LocalDB cannot be reached. Enable TCP, and give a host name.');
  }
  const [name = '', port] = server.replace(/^tcp:/i, '').split(',');
  const [host = '', instance] = name.trim().split('\\');
  const address = port === undefined ? { instance } : { port: Number(port) };
  return { host: /^(\.|\(local\))$/i.test(host) ? 'localhost' : host, ...address };
}

type Lookup = (...keywords: string[]) => string | undefined;

function loginOf(value: Lookup): Record<string, string | undefined> {
  const [method, user] = [value('authentication'), value('userid', 'uid', 'user')];
  const isWindows = flag(value('integratedsecurity', 'trusted_connection')) || user?.includes('\\');
  if (value('accesstoken')) return { authentication: 'entraAccessToken' };
  if (!method && isWindows) {
    const [account, domain = value('domain')] = user?.split('\\').reverse() ?? [];
    return { authentication: 'ntlm', domain, user: account };
  }
  const authentication = method && logins[squash(method)];
  if (method && !authentication) {
    throw new UserError(
      `Authentication=${method} needs a Windows desktop. Use a password, or Active Directory Default.`,
    );
  }
  const namesPerson = [undefined, 'sql', 'entraPassword'].includes(authentication);
  return { authentication, [namesPerson ? 'user' : 'clientId']: user };
}

/** Keywords that only tune Microsoft's own clients, such as Pooling or Auto Translate, are left aside. */
export function parseKeywords(text: string): ParsedConnectionString | undefined {
  if (!namesServer.test(text)) return undefined;
  const keywords = keywordsOf(text);
  const value: Lookup = (...names) => names.map((name) => keywords.get(name)).find(Boolean);

  const provider = value('provider', 'driver');
  if (provider && !/^(SQLOLEDB|SQLNCLI|MSOLEDBSQL)|SQL Server|SQL Native Client/i.test(provider)) {
    throw new UserError(`The connection string is for ${provider}, which is not a provider for SQL Server.`);
  }
  if (value('attachdbfilename', 'initialfilename')) {
    throw new UserError('AttachDbFilename is not supported. Attach the database on the server, and name it instead.');
  }
  const settings = checkedSettings(sqlserver, {
    ...addressOf(value('server', 'datasource', 'address', 'addr', 'networkaddress') ?? ''),
    database: value('database', 'initialcatalog'),
    ...loginOf(value),
    encrypt: encryptionOf(value('encrypt', 'useencryptionfordata')),
    trustServerCertificate: flag(value('trustservercertificate')),
    hostNameInCertificate: value('hostnameincertificate'),
    readOnlyIntent: squash(value('applicationintent') ?? '') === 'readonly' || undefined,
    multiSubnetFailover: flag(value('multisubnetfailover')),
    connectTimeout: Number(value('connecttimeout', 'connectiontimeout', 'timeout')) || undefined,
  });
  const secret = value('password', 'pwd', 'accesstoken');
  return { settings, ...(secret !== undefined && { secret }) };
}
