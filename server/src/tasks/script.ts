import { scriptTask } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { defineRunner } from './runner.ts';

export const scriptTaskRunner = defineRunner(scriptTask, () =>
  Promise.reject(new UserError('Millrace cannot run it yet.')),
);
