import { joinPairs, Keywords, smtp as kind, readConnectionString } from '../../connections/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { element, isTrue } from '../xml/element.ts';
import type { ConnectionMapping } from './mapping.ts';

export const smtp: ConnectionMapping = {
  classes: ['SMTP'],
  kinds: [kind.kind],
  expressions: { connectionString: 'ConnectionString', host: 'SmtpServer', encryption: 'EnableSsl' },

  read(inner) {
    const text = inner?.attributes.ConnectionString ?? '';
    const { settings = { host: '' }, faults = [] } = readConnectionString(text) ?? {};
    const notes = isTrue(new Keywords(text).peek('usewindowsauthentication'))
      ? ['It signs in as the Windows user, which Millrace cannot. Give it a user if the server needs a login.']
      : [];
    return { kind: kind.kind, settings, notes: [...faults, ...notes] };
  },

  write({ name, settings }, note) {
    const { host, port, encryption, user } = parseSettings(kind.settings, settings).values;
    if (user) note(`SSIS signs in to a mail server only as the Windows user, so ${name} loses its login.`);
    if (port !== 25 || encryption === 'tls')
      note(`SSIS sends mail only to port 25, with STARTTLS or in the clear, so ${name} may need another server.`);
    const ConnectionString = joinPairs({
      SmtpServer: port === 25 ? host : `${host}:${port}`,
      UseWindowsAuthentication: 'False',
      EnableSsl: encryption === 'starttls' || encryption === 'tls' ? 'True' : 'False',
    });
    return { creationName: 'SMTP', inner: element('SmtpConnectionManager', { ConnectionString }) };
  },
};
