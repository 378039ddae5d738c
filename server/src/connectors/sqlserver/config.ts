import { isIP } from 'node:net';
import type { sqlserver } from '@millrace/shared/connections';
import type { config as Config } from 'mssql';
import type * as z from 'zod';
import { ConnectionError } from '../../user-error.ts';

type Settings = z.output<typeof sqlserver.settings>;

function authenticationOf(settings: Settings, secret: string): Config['authentication'] {
  const { user: userName, domain, clientId, tenantId } = settings;
  const demand = (values: Record<string, string>): void => {
    const missing = Object.keys(values).filter((label) => values[label] === '');
    if (missing.length > 0)
      throw new ConnectionError(`This kind of login needs a ${missing.join(' and a ')}. Fill that in.`);
  };
  switch (settings.authentication) {
    case 'sql':
      demand({ user: userName });
      return { type: 'default', options: { userName, password: secret } };
    case 'ntlm':
      if (userName === '' || domain === '') {
        throw new ConnectionError(
          'Millrace cannot sign in as the current Windows user. Enter a domain, user and password.',
        );
      }
      return { type: 'ntlm', options: { domain, userName, password: secret } };
    case 'entraPassword':
      demand({ user: userName, 'client id': clientId });
      return {
        type: 'azure-active-directory-password',
        options: { userName, password: secret, clientId, tenantId: tenantId || 'organizations' },
      };
    case 'entraServicePrincipal':
      demand({ 'client id': clientId, 'tenant id': tenantId });
      return {
        type: 'azure-active-directory-service-principal-secret',
        options: { clientId, tenantId, clientSecret: secret },
      };
    case 'entraManagedIdentity':
      return { type: 'azure-active-directory-msi-vm', options: clientId ? { clientId } : {} };
    case 'entraDefault':
      return { type: 'azure-active-directory-default', options: clientId ? { clientId } : {} };
    case 'entraAccessToken':
      demand({ token: secret });
      return { type: 'azure-active-directory-access-token', options: { token: secret } };
  }
}

export function configOf(settings: Settings, secret = ''): Config {
  const { host, instance, port, encrypt } = settings;
  const trustServerCertificate = encrypt === 'mandatory' && settings.trustServerCertificate;
  // TLS forbids an IP address as the server's name, and a certificate that is not checked may bear any name.
  const standInName = trustServerCertificate && isIP(host) ? 'sqlserver' : undefined;
  return {
    server: host,
    ...(!instance && { port }),
    database: settings.database || undefined,
    authentication: authenticationOf(settings, secret),
    connectionTimeout: settings.connectTimeout * 1000,
    // The library's default would end any query after 15 seconds. Components set their own limit.
    requestTimeout: 0,
    pool: { max: 1 },
    options: {
      ...(instance && { instanceName: instance }),
      encrypt: encrypt === 'strict' ? 'strict' : encrypt === 'mandatory',
      trustServerCertificate,
      serverName: settings.hostNameInCertificate || standInName,
      readOnlyIntent: settings.readOnlyIntent,
      multiSubnetFailover: settings.multiSubnetFailover,
      cancelTimeout: 1500,
      packetSize: 16_384,
      appName: 'Millrace',
    },
  };
}
