import { forLoop } from '@millrace/shared/tasks';
import { defineRunner } from './runner.ts';

export const forLoopRunner = defineRunner(forLoop, async ({ properties, variables, control }) => {
  const { start, condition, step } = properties;
  if (start.trim()) await variables.assign(start);
  return control.repeat(
    () => variables.holds(condition),
    async () => step.trim() && variables.assign(step),
  );
});
