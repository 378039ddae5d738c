import * as z from 'zod';
import { workspaceSchema } from '../document/index.ts';
import { version } from './packages.ts';
import { nothing, route } from './route.ts';

export const workspaceRoutes = {
  /** If `millrace.json` is damaged, the document is empty, `fault` says why, and saving is refused. */
  open: route(
    'GET',
    '/workspace',
    nothing,
    z.object({ name: z.string(), version, document: workspaceSchema, fault: z.string().optional() }),
  ),
  save: route('PUT', '/workspace', z.object({ version, document: workspaceSchema }), z.object({ version })),
};
