import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const foreachTable = defineTask({
  kind: 'foreachTable',
  title: 'Foreach Table',
  summary: '',
  icon: 'table-2',
  isContainer: true,
  properties: z.object({}),
});
