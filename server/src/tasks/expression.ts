import { expressionTask } from '@millrace/shared/tasks';
import { shorten } from '../engine/flow.ts';
import { defineRunner } from './runner.ts';

export const expressionRunner = defineRunner(expressionTask, async ({ properties, variables }) => {
  const assigned = await variables.assign(properties.expression);
  return assigned && `${assigned.name} = ${shorten(assigned.value ?? 'NULL')}`;
});
