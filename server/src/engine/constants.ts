import type { Scalar } from '@millrace/shared/plan';
import type { TypedValue } from '@millrace/shared/types';
import { UserError } from '../user-error.ts';
import { evaluate } from './evaluate.ts';
import type { FlowContext } from './flow.ts';

/** The value of a scalar that reads no column. A mark is thrown, with its reason. */
export async function constantOf(
  scalar: Scalar,
  { workbench, variables, now }: Pick<FlowContext, 'workbench' | 'variables' | 'now'>,
): Promise<TypedValue> {
  const [result] = await evaluate(workbench, scalar, { variables, now });
  if (result?.failure) throw new UserError(result.failure.reason);
  return { type: scalar.type, value: result?.value ?? null };
}
