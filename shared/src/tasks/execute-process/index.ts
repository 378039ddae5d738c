import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const executeProcess = defineTask({
  kind: 'executeProcess',
  title: 'Execute Process',
  summary: '',
  icon: 'terminal',
  properties: z.object({}),
});
