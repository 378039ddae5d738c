import * as z from 'zod';
import { usageSchema } from '../lineage/search.ts';
import { packageFile, route } from './route.ts';

export const searchRoutes = {
  /** Every saved package that uses a table or column. Those that cannot be read are named, since they may use it too. */
  usages: route(
    'GET',
    '/usages',
    z.object({ text: z.string() }),
    z.object({
      packages: z.array(z.object({ file: packageFile, usages: z.array(usageSchema) })),
      unreadable: z.array(packageFile),
    }),
  ),
};
