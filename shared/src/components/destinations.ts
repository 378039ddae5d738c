import type { ComponentView } from '../analysis/component-view.ts';
import type { PlanContext } from '../analysis/plan-context.ts';
import type { ErrorCodes, FieldBinding, Rows } from '../plan/index.ts';
import { converterFor } from './casting.ts';
import type { FailureSite } from './definition.ts';

/** The mapped columns of `Input`, whose values may not fit their external columns. */
export function mappedFailureSites(view: ComponentView<unknown>): FailureSite[] {
  const mapped = new Set(view.mappingsOf(view.input('Input')).map(({ lineageId }) => lineageId));
  return view
    .selectedColumns('Input')
    .filter(({ column }) => mapped.has(column.id))
    .map(({ column }) => ({ side: 'input', port: 'Input', column: column.id, label: column.name, canTruncate: true }));
}

/** Adds a checked copy of each mapped column of `Input`, in its external column's type. */
export function convertForFields(
  context: PlanContext<unknown>,
  codes: ErrorCodes,
): { rows: Rows; bindings: FieldBinding[] } {
  const rows = context.rows('Input');
  const { byId } = context.getVirtualInput('Input');
  const convert = converterFor(context.properties);
  const assignments = context.mappingsOf(context.input('Input')).map(({ lineageId, external, field }) => ({
    id: context.builder.scratchId(),
    field,
    value: convert(rows.column(lineageId), external.type),
    guard: context.guard({ side: 'input', port: 'Input', column: lineageId }, codes, byId.get(lineageId)?.name),
  }));
  return { rows: rows.project(assignments), bindings: assignments.map(({ id, field }) => ({ id, field })) };
}
