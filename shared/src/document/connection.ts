import * as z from 'zod';
import { foreign, propertiesSchema, propertyExpressions } from './common.ts';

/** A connection manager. Its kind gives the settings their meaning. */
export const connectionSchema = z.strictObject({
  name: z.string(),
  kind: z.string(),
  settings: propertiesSchema,
  /** The name of the secret that holds its password, never the password. */
  secret: z.string().optional(),
  /** Picks one of the passwords that were typed for this login: the last by that time. Without it, the first. */
  secretAsOf: z
    .string()
    .regex(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/)
    .optional(),
  /** For a database: all that use it in a run share one session, one at a time. It stays wherever the connection leads. */
  retainSameConnection: z.literal(true).optional(),
  /** Set on the workspace's own connections, whose relative paths start at the workspace and not at the package. */
  shared: z.literal(true).optional(),
  propertyExpressions,
  foreign,
});
export type Connection = z.infer<typeof connectionSchema>;
