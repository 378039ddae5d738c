import { bulkInsert } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { defineRunner } from './runner.ts';

export const bulkInsertRunner = defineRunner(bulkInsert, () =>
  Promise.reject(new UserError('Millrace cannot run it yet.')),
);
