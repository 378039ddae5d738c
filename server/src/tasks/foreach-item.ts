import { foreachItem } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { defineRunner } from './runner.ts';

export const foreachItemRunner = defineRunner(foreachItem, () =>
  Promise.reject(new UserError('Millrace cannot run it yet.')),
);
