import * as z from 'zod';
import { defineTask } from '../definition.ts';

export const sendMail = defineTask({
  kind: 'sendMail',
  title: 'Send Mail',
  summary: '',
  icon: 'mail',
  properties: z.object({}),
});
