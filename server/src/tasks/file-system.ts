import { fileSystem } from '@millrace/shared/tasks';
import { UserError } from '../user-error.ts';
import { defineRunner } from './runner.ts';

export const fileSystemRunner = defineRunner(fileSystem, () =>
  Promise.reject(new UserError('Millrace cannot run it yet.')),
);
