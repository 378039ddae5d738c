import type { PlanContext } from '../analysis/plan-context.ts';
import type { ExternalColumn, Output } from '../document/index.ts';
import { convert, type ErrorCodes, type Read, type Rows, type Scalar } from '../plan/index.ts';
import { type DataType, unboundedText } from '../types/index.ts';
import type { Capability, FailureSite } from './definition.ts';

export const sourceCapabilities: readonly Capability[] = [
  'outputColumns',
  'declaredTypes',
  'externalColumns',
  'sortClaims',
];

export const columnFailureSites = ({ name: port, columns }: Output): FailureSite[] =>
  columns.map(({ id, name }) => ({ side: 'output', port, column: id, label: name, canTruncate: true }));

/** Reads the mapped fields of `Output` as text, each under its output column's lineage id. */
export function readText(
  context: PlanContext<unknown>,
  settings: Pick<Read, 'parameters' | 'timeout' | 'rawColumn' | 'fileNameColumn' | 'guard'> = {},
): Rows {
  const output = context.output('Output');
  const bindings = context.mappingsOf(output).map(({ lineageId, field }) => ({ id: lineageId, field }));
  const ids = [...bindings.map(({ id }) => id), settings.rawColumn, settings.fileNameColumn];
  const columns = ids.flatMap((id) => (id === undefined ? [] : [{ id, type: unboundedText }]));
  return context.builder.add({ op: 'read', ...context.endpoint(output, bindings), ...settings }, columns);
}

type Parse = (text: Scalar, type: DataType, external: ExternalColumn) => Scalar;

/** Types what `readText` gave: first as the source has it, if it says, and then as the column is declared. */
export function typeColumns(
  context: PlanContext<unknown>,
  text: Rows,
  codes: ErrorCodes,
  parse: Parse = (value, type) => convert(value, type),
): Rows {
  const { byId } = context.outputColumns('Output');
  return text.project(
    context.mappingsOf(context.output('Output')).flatMap(({ lineageId: id, external }) => {
      const column = byId.get(id);
      if (!column) return [];
      const parsed = parse(text.column(id), external.typeIsAssumed ? column.type : external.type, external);
      const guard = context.guard({ side: 'output', port: 'Output', column: id }, codes, column.name);
      return [{ id, value: convert(parsed, column.type), guard }];
    }),
  );
}
