import { foreachTable } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { defineRunner } from './runner.ts';

export const foreachTableRunner = defineRunner(foreachTable, () =>
  Promise.reject(new UserError('Millrace cannot run it yet.')),
);
