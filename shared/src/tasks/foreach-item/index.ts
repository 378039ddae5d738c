import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const foreachItem = defineTask({
  kind: 'foreachItem',
  title: 'Foreach Item',
  summary: '',
  icon: 'list',
  isContainer: true,
  properties: z.object({}),
});
