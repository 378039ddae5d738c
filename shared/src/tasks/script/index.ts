import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const scriptTask = defineTask({
  kind: 'scriptTask',
  title: 'Script Task',
  summary: '',
  icon: 'code',
  properties: z.object({}),
});
