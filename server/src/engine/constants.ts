import type { Scalar } from '@millrace/shared/plan';
import type { TypedValue } from '@millrace/shared/types';
import { UserError } from '../user-error.ts';
import type { FlowContext } from './flow.ts';
import { compileScalars, textOf } from './scalars/index.ts';

/** The value of a scalar that reads no column. A mark is thrown, with its reason. */
export async function constantOf(
  scalar: Scalar,
  { workbench, variables, now }: Pick<FlowContext, 'workbench' | 'variables' | 'now'>,
): Promise<TypedValue> {
  const { layers, results } = compileScalars([scalar], { column: () => 'NULL', variables, now, prefix: 'step_' });
  const { value = 'NULL', mark = 'NULL', faults = [] } = results[0] ?? {};
  const select = [...layers, [{ name: 'value', sql: value }]].reduce(
    (from, steps) => `SELECT *, ${steps.map(({ name, sql }) => `${sql} AS ${name}`).join(', ')} FROM (${from})`,
    'SELECT TRUE AS present',
  );
  const [[text = null, marked] = []] = await workbench.query(
    `SELECT ${textOf('value', scalar.type)}, ${mark} FROM (${select})`,
  );
  const fault = faults.find((each) => String(each.mark) === marked);
  if (fault) throw new UserError(fault.reason);
  return { type: scalar.type, value: text };
}
