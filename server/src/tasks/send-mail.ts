import { sendMail } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { defineRunner } from './runner.ts';

export const sendMailRunner = defineRunner(sendMail, () =>
  Promise.reject(new UserError('Millrace cannot run it yet.')),
);
