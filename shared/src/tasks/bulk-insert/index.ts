import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const bulkInsert = defineTask({
  kind: 'bulkInsert',
  title: 'Bulk Insert',
  summary: '',
  icon: 'database-zap',
  properties: z.object({}),
});
