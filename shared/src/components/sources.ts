import type { PlanContext } from '../analysis/plan-context.ts';
import type { ExternalColumn, Output, OutputColumn } from '../document/index.ts';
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
  settings: Pick<Read, 'parameters' | 'timeout' | 'rawColumn' | 'fileNameColumn' | 'preparsed' | 'guard'> = {},
): Rows {
  const output = context.output('Output');
  const bindings = context.mappingsOf(output).map(({ lineageId, field }) => ({ id: lineageId, field }));
  const ids = [...bindings.map(({ id }) => id), settings.rawColumn, settings.fileNameColumn];
  const columns = ids.flatMap((id) => (id === undefined ? [] : [{ id, type: unboundedText }]));
  const read = { op: 'read', ...context.endpoint(output, bindings), ...settings } as const;
  return context.builder.add(read, [...columns, ...(settings.preparsed ?? [])]);
}

interface MappedField {
  readonly field: number;
  readonly external: ExternalColumn;
  readonly column: Pick<OutputColumn, 'id' | 'name'> & { readonly type: DataType };
  /** As the source has it, if it says, and otherwise as the column is declared. */
  readonly type: DataType;
}

export function mappedFields(context: PlanContext<unknown>): MappedField[] {
  const { byId } = context.outputColumns('Output');
  return context.mappingsOf(context.output('Output')).flatMap(({ lineageId, field, external }) => {
    const column = byId.get(lineageId);
    return column ? [{ field, external, column, type: external.typeIsAssumed ? column.type : external.type }] : [];
  });
}

type Parse = (text: Scalar, type: DataType, external: ExternalColumn) => Scalar;

/** Types what `readText` gave: first as its field, and then as its column. */
export function typeColumns(
  context: PlanContext<unknown>,
  text: Rows,
  codes: ErrorCodes,
  parse: Parse = (value, type) => convert(value, type),
): Rows {
  return text.project(
    mappedFields(context).map(({ external, type, column }) => ({
      id: column.id,
      value: convert(parse(text.column(column.id), type, external), column.type),
      guard: context.guard({ side: 'output', port: 'Output', column: column.id }, codes, column.name),
    })),
  );
}
