import { foreachValue } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { defineRunner } from './runner.ts';

export const foreachValueRunner = defineRunner(foreachValue, () =>
  Promise.reject(new UserError('Millrace cannot run it yet.')),
);
