import { numberIn, type Reading, type Settings } from './reading.ts';

const encryptions = { prefer: 'prefer', starttls: 'starttls', tls: 'tls', none: 'none' };

/** SSIS has no setting for the port, so a server's name may end in one. */
export function readMailServer(name: string | undefined): Settings {
  const [, host = name, port] = /^([^:]+):(\d+)$/.exec(name?.trim() ?? '') ?? [];
  return { host, port: numberIn(port) };
}

/** Reads SSIS's `SmtpServer=…;EnableSsl=…`, or the parts of an smtp:// address. */
export function readSmtp(reading: Reading): Settings {
  const { keywords, faults } = reading;
  const server = readMailServer(keywords.take('smtpserver', 'host'));
  if (!server.host) faults.push('It names no server. Write it as smtp://HOST:PORT.');
  const isEncrypted = reading.flag(keywords.take('enablessl'), true);
  const ofSsis = isEncrypted === undefined ? undefined : isEncrypted ? 'starttls' : 'none';
  keywords.peek('usewindowsauthentication', 'timeout');
  return {
    host: server.host,
    port: server.port ?? numberIn(keywords.take('port')),
    encryption: reading.choice('Encryption', keywords.take('encryption'), encryptions, 'starttls') ?? ofSsis,
    user: keywords.take('user'),
    rootCertificate: keywords.take('rootcertificate'),
    allowClearLogin: reading.flag(keywords.take('allowclearlogin')),
  };
}
