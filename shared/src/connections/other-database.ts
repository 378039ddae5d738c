import * as z from 'zod';
import { field } from '../fields/index.ts';
import { defineConnectionKind } from './connection-kind.ts';

/** What an imported package connects to with a driver that Millrace lacks. Its components validate, but cannot run. */
export const otherDatabase = defineConnectionKind({
  kind: 'otherDatabase',
  title: 'Other database',
  family: 'database',
  importedOnly: true,
  settings: z.object({
    provider: field(z.string().default(''), {
      label: 'Provider',
      help: 'Millrace has no driver for it. Choose another kind of connection to run the package.',
    }),
    connectionString: field(z.string().default(''), { label: 'Connection string in SSIS' }),
  }),
  summarize: ({ provider }) => `${provider || 'Unknown provider'}, no driver`,
});
