import * as z from 'zod';
import { field } from '../fields/index.ts';
import { dataTypeSchema } from '../types/index.ts';
import { defineConnectionKind } from './connection-kind.ts';

const cacheColumnSchema = z.strictObject({
  name: z.string(),
  type: dataTypeSchema,
  /** 1, 2, 3… for the columns on which SSIS indexes it. Millrace can match on any. */
  indexPosition: z.number().optional(),
});

/** Rows that a Cache Transform stores in one data flow, for Lookups in later ones. */
export const cache = defineConnectionKind({
  kind: 'cache',
  title: 'Cache',
  family: 'cache',
  settings: z.object({
    columns: z.array(cacheColumnSchema).default([]),
    path: field(z.string().default(''), {
      label: 'Keep it in a file',
      editor: 'path',
      help: 'A Parquet file, which later runs and previews can read. Without one, the cache lasts for one run.',
    }),
  }),
  summarize: ({ path }) => path || 'For one run',
});
