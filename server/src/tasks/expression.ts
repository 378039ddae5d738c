import { expressionTask } from '@millrace/shared/tasks';
import { shorten } from '../engine/flow.ts';
import { defineRunner } from './context.ts';

export const expressionRunner = defineRunner(expressionTask, async ({ id, properties, evaluator }) => {
  const assigned = await evaluator.assign(properties.expression, id);
  return assigned && `${assigned.name} = ${shorten(assigned.value ?? 'NULL')}`;
});
