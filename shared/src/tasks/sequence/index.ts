import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const sequence = defineTask({
  kind: 'sequence',
  title: 'Sequence',
  summary: 'Groups tasks, so that they succeed or fail as one.',
  icon: 'group',
  isContainer: true,
  properties: z.object({}),
});
