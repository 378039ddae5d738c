import type { PlanColumn, Scalar } from '@millrace/shared/plan';
import type { TypedValue, Value } from '@millrace/shared/types';
import type { Row } from '../rows/row-stream.ts';
import { compileScalars, type FaultKind, literalOf, offendingText, textOf } from './scalars/index.ts';
import type { Workbench } from './workbench.ts';

export interface Evaluation {
  /** NULL after an error, and shortened after a truncation. */
  readonly value: Value;
  readonly failure?: { readonly kind: FaultKind; readonly reason: string; readonly offending: Value };
}

export interface EvaluationInput {
  readonly variables?: ReadonlyMap<string, TypedValue>;
  readonly now?: Date;
  readonly columns?: readonly PlanColumn[];
  /** A few rows of canonical values. Left out, there is one row with no columns. */
  readonly rows?: readonly Row[];
}

/** Evaluates a scalar outside a flow, with the SQL that a flow would run. Gives one result for each row. */
export async function evaluate(
  workbench: Workbench,
  scalar: Scalar,
  { variables = new Map(), now = new Date(), columns = [], rows = [[]] }: EvaluationInput = {},
): Promise<Evaluation[]> {
  const column = (id: string): string => `input_${columns.findIndex((candidate) => candidate.id === id)}`;
  const { layers, results } = compileScalars([scalar], { column, variables, now, prefix: 'step' });
  const [result] = results;
  if (!result || rows.length === 0) return [];
  const tuples = rows.map((row, place) => [place, ...columns.map(({ type }, at) => literalOf(type, row[at] ?? null))]);
  const names = ['place', ...columns.map(({ id }) => column(id))];
  const select = [...layers, [{ name: 'result', sql: result.value }]].reduce(
    (from, steps) => `SELECT *, ${steps.map(({ name, sql }) => `${sql} AS ${name}`).join(', ')} FROM (${from})`,
    `FROM (VALUES (${tuples.map((tuple) => tuple.join(', ')).join('), (')})) input(${names.join(', ')})`,
  );
  const outputs = `${textOf('result', scalar.type)} AS value, ${result.mark ?? 'NULL'} AS mark, ${offendingText(result)} AS offending`;
  // Sorting even one row costs more than evaluating it.
  const order = rows.length > 1 ? ' ORDER BY place' : '';
  const answers = await workbench.query(`SELECT ${outputs} FROM (${select})${order}`);
  return answers.map(([value = null, mark, offending = null]) => {
    const fault = result.faults.find((candidate) => String(candidate.mark) === mark);
    return fault ? { value, failure: { kind: fault.kind, reason: fault.reason, offending } } : { value };
  });
}
