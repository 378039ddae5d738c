import * as z from 'zod';
import { packageSchema } from '../document/index.ts';
import { evaluatedSchema } from '../metadata/index.ts';
import { runSchema } from '../runs/index.ts';
import { packageFile as file, nothing, route } from './route.ts';

export const runRoutes = {
  /** Runs the document as the designer has it, and answers at once. Poll `get` for progress. */
  start: route('POST', '/runs', z.object({ file, document: packageSchema }), runSchema),
  get: route('GET', '/run', z.object({ id: z.string() }), runSchema),
  /** Newest first. */
  list: route('GET', '/runs', z.object({ file }), z.object({ runs: z.array(runSchema) })),
  /** The design-time values of `Analysis.formulas`, by key, for `Environment.values`. It connects to nothing. */
  evaluate: route(
    'POST',
    '/values',
    z.object({ file, document: packageSchema }),
    z.object({ values: z.record(z.string(), evaluatedSchema) }),
  ),
  cancel: route('POST', '/run/cancel', z.object({ id: z.string() }), nothing),
};
