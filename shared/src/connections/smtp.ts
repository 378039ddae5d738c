import * as z from 'zod';
import { field } from '../fields/index.ts';
import { defineConnectionKind } from './connection-kind.ts';

const encryption = z.enum(['prefer', 'starttls', 'tls', 'none']);

export const smtp = defineConnectionKind({
  kind: 'smtp',
  title: 'Mail server',
  family: 'mail',
  settings: z.object({
    host: field(z.string().default('localhost'), { label: 'Host' }),
    port: field(z.int().min(1).max(65535).default(25), {
      label: 'Port',
      help: 'Usually 25 for a relay, 587 for STARTTLS, and 465 for TLS from the start.',
    }),
    encryption: field(encryption.default('prefer'), {
      label: 'Encryption',
      options: {
        prefer: 'STARTTLS, if the server offers it',
        starttls: 'STARTTLS, required',
        tls: 'TLS from the start',
        none: 'Off',
      },
      // SSIS's EnableSsl is true or false.
      fromText(text) {
        const isOn = z.stringbool().safeParse(text).data;
        const chosen = isOn === undefined ? encryption.safeParse(text).data : isOn ? 'starttls' : 'none';
        return chosen && { encryption: chosen };
      },
    }),
    user: field(z.string().default(''), { label: 'User', help: 'Leave it empty if the server needs no login.' }),
    rootCertificate: field(z.string().default(''), {
      label: 'Root certificate',
      editor: 'path',
      help: "A PEM file of the authorities that may sign the server's certificate, in place of the public ones.",
      when: (settings) => settings.encryption !== 'none',
      advanced: true,
    }),
    allowClearLogin: field(z.boolean().default(false), {
      label: 'Allow a login without encryption',
      help: 'Anyone on the way to the server can then read the password.',
      when: (settings) => settings.encryption === 'prefer' || settings.encryption === 'none',
      advanced: true,
    }),
    timeout: field(z.int().min(1).max(86_400).default(100), {
      label: 'Timeout (seconds)',
      help: 'The longest wait for the server at any one step.',
      advanced: true,
    }),
  }),
  secretLabel: ({ user }) => (user ? 'Password' : undefined),
  addresses: ({ host, port }) => [`${host}:${port}`],
  summarize: ({ host, port }) => `${host}:${port}`,
});
