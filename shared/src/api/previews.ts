import * as z from 'zod';
import { packageSchema } from '../document/index.ts';
import { tableSchema } from '../runs/index.ts';
import { packageFile as file, route } from './route.ts';

const profileSchema = z.object({
  nulls: z.number(),
  distinct: z.number(),
  minimum: z.string().nullable(),
  maximum: z.string().nullable(),
  /** Ranges for numbers and dates, and the commonest values otherwise. */
  histogram: z.array(z.object({ label: z.string(), count: z.number() })),
});

export const previewSchema = tableSchema.extend({
  /** One for each column. */
  profiles: z.array(profileSchema),
  /** Some source was cut short, so totals are not the answer. */
  isSample: z.boolean(),
  /** Sentences to show above the rows. */
  notes: z.array(z.string()),
});
export type Preview = z.infer<typeof previewSchema>;

export const previewRoutes = {
  /** The rows of one output. For a path or a destination, ask for the output that feeds it. Aborting cancels. */
  preview: route(
    'POST',
    '/preview',
    z.object({
      file,
      document: packageSchema,
      componentId: z.string(),
      output: z.string(),
      rows: z.int().min(1).max(10_000).default(100),
    }),
    previewSchema,
  ),
};
