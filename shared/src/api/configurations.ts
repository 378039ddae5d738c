import * as z from 'zod';
import { packageSchema } from '../document/index.ts';
import { packageFile as file, route } from './route.ts';

const request = z.object({ file, document: packageSchema });

const outcomeSchema = z.object({
  name: z.string(),
  /** The paths of the properties that it sets. No value is given, since any may be a secret. */
  applied: z.array(z.string()),
  problems: z.array(z.object({ severity: z.enum(['error', 'warning']), message: z.string() })),
});
export type ConfigurationOutcome = z.infer<typeof outcomeSchema>;

export const configurationRoutes = {
  /** The property paths of all that a configuration can set. */
  targets: route('POST', '/configurations/targets', request, z.object({ paths: z.array(z.string()) })),
  /** Reads those that are switched on, as a run would. */
  check: route('POST', '/configurations/check', request, z.object({ outcomes: z.array(outcomeSchema) })),
};
