import * as z from 'zod';
import { connectionSchema as connection, propertiesSchema } from '../document/index.ts';
import { answerSchema, questionSchema, tableNameSchema } from '../metadata/index.ts';
import { dataTypeSchema } from '../types/index.ts';
import { nothing, packageFile, route } from './route.ts';

/** `file` is the package at which the connection's relative paths start. It need not be saved yet. */
const located = z.object({ file: packageFile.optional(), connection });

export const connectionRoutes = {
  /** Tries `password` if it is given, and otherwise the stored one. */
  test: route(
    'POST',
    '/connection/test',
    located.extend({ password: z.string().optional() }),
    z.object({ ok: z.boolean(), message: z.string() }),
  ),
  /** Stores a password for this connection's server alone. Put the returned name in the connection's `secret`. */
  storePassword: route(
    'PUT',
    '/connection/password',
    z.object({ connection, password: z.string() }),
    z.object({ secret: z.string() }),
  ),
  /** Whether the server has a password for this login. A connection may name a secret that it has never been given. */
  hasPassword: route('POST', '/connection/has-password', located, z.object({ hasPassword: z.boolean() })),
  /** A password in the pasted string is stored at once, and only its secret's name comes back. */
  parse: route(
    'POST',
    '/connection/parse',
    z.object({ name: z.string(), text: z.string() }),
    z.object({ kind: z.string(), settings: propertiesSchema, secret: z.string().optional() }),
  ),
  tables: route(
    'POST',
    '/connection/tables',
    located,
    z.object({ tables: z.array(tableNameSchema.extend({ isView: z.boolean() })) }),
  ),
  /** Aborting the request stops the work. */
  describe: route(
    'POST',
    '/describe',
    z.object({ file: packageFile.optional(), question: questionSchema }),
    answerSchema,
  ),
  proposeTable: route(
    'POST',
    '/connection/table-proposal',
    z.object({
      connection,
      table: tableNameSchema,
      columns: z.array(z.object({ name: z.string(), type: dataTypeSchema })),
    }),
    z.object({ sql: z.string() }),
  ),
  /** Runs the DDL that the user has approved, and creates a missing SQLite file for it. */
  createTable: route('POST', '/connection/table', located.extend({ sql: z.string() }), nothing),
};
