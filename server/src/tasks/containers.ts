import { foreachRow, forLoop, sequence } from '@millrace/shared/tasks';
import { counted } from '@millrace/shared/wording';
import { UserError } from '../user-error.ts';
import { bindColumns } from './bind-columns.ts';
import { defineRunner } from './context.ts';

export const sequenceRunner = defineRunner(sequence, async ({ runChildren }) => {
  await runChildren();
  return undefined;
});

export const foreachRowRunner = defineRunner(foreachRow, async (context) => {
  const { source, columns } = context.properties;
  const resultSet = context.evaluator.resultSet(source, context.id);
  if (!resultSet)
    throw new UserError(`${source} holds no result set. Fill it with an Execute SQL task that runs earlier.`);
  const { names, rows } = resultSet;
  for (const [index, row] of rows.entries()) {
    await bindColumns(context, columns, names, row);
    if (!(await context.runChildren())) return `Stopped at row ${index + 1} of ${rows.length}`;
  }
  return counted(rows.length, 'row');
});

export const forLoopRunner = defineRunner(forLoop, async ({ id, properties, evaluator, runChildren }) => {
  const { start, condition, step } = properties;
  if (start.trim()) await evaluator.assign(start, id);
  let turns = 0;
  while (await evaluator.holds(condition, id)) {
    turns++;
    if (!(await runChildren())) return `Stopped in turn ${turns}`;
    if (step.trim()) await evaluator.assign(step, id);
  }
  return counted(turns, 'turn');
});
