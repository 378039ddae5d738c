import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const foreachValue = defineTask({
  kind: 'foreachValue',
  title: 'Foreach Value',
  summary: '',
  icon: 'brackets',
  isContainer: true,
  properties: z.object({}),
});
