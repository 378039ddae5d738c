import { executeProcess } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { defineRunner } from './runner.ts';

export const executeProcessRunner = defineRunner(executeProcess, () =>
  Promise.reject(new UserError('Millrace cannot run it yet.')),
);
