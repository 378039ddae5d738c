import { type ExternalColumn, type Id, type Output, type OutputColumn, remembered } from '../document/index.ts';
import { referencedColumnIds } from '../expressions/index.ts';
import { type ErrorColumnIds, errorColumnKinds } from '../plan/index.ts';
import { commonType, type DataType, type SortKey, typeFault, unboundedText } from '../types/index.ts';
import { type Column, ColumnSet } from './columns.ts';
import type { ComponentView } from './component-view.ts';

/** Error columns are not stored: their lineage ids follow from the component's. */
export const errorColumnIds = (componentId: Id): ErrorColumnIds => ({
  code: `${componentId}.errorCode`,
  column: `${componentId}.errorColumn`,
  columnName: `${componentId}.errorColumnName`,
  value: `${componentId}.errorValue`,
  reason: `${componentId}.errorReason`,
});

/** Whether an expression uses a column whose own type is in doubt. */
export function restsOnUnresolved(view: ComponentView, expression: string): boolean {
  const { byId } = view.expressionInput;
  return referencedColumnIds(expression).some((id) => byId.get(id)?.isUnresolved);
}

/** The type that a column has unless one is declared. */
export function inferredType(
  view: ComponentView,
  output: Output,
  column: OutputColumn,
  external: ExternalColumn | undefined,
): DataType | undefined {
  const sources = view.sourcesOf(column);
  if (sources.some(({ isUnresolved }) => isUnresolved)) return undefined;
  const own = view.surroundings.definition.inferType?.(view, column, output);
  if (own) return own;
  if (column.expression !== undefined) {
    const checked = view.check(column.expression);
    return 'scalar' in checked && !restsOnUnresolved(view, column.expression) ? checked.scalar.type : undefined;
  }
  if (external) return external.type;
  return sources.reduce(
    (common, { type }, index) => (index === 0 ? common : common && commonType(common, type)),
    sources[0]?.type,
  );
}

const isSound = remembered((type: DataType) => typeFault(type) === undefined);

function ownColumns(view: ComponentView, output: Output): Column[] {
  const { definition } = view.surroundings;
  const [componentId, componentName] = [view.id, view.component.name];
  const externals = new Map(view.mappingsOf(output).map(({ lineageId, external }) => [lineageId, external]));
  const stored = output.columns.map((column): Column => {
    const type = column.type ?? inferredType(view, output, column, externals.get(column.id));
    const { id, name } = column;
    if (type && isSound(type)) return { id, name, type, componentId, componentName };
    return { id, name, type: unboundedText, isUnresolved: true, componentId, componentName };
  });
  const ids = errorColumnIds(view.id);
  const errorColumns = output.isErrorOut
    ? errorColumnKinds.map(({ key, name, type }) => ({ id: ids[key], name, type }))
    : [];
  const implied = [...(definition.impliedColumns?.(view, output) ?? []), ...errorColumns];
  return stored.concat(implied.map(({ id, name, type }) => ({ id, name, type, componentId, componentName })));
}

function claimedSortKeys({ isSorted, columns }: Output): SortKey[] {
  return (isSorted ? columns : [])
    .flatMap(({ id, sortKeyPosition }) => (sortKeyPosition ? [{ id, sortKeyPosition }] : []))
    .sort((a, b) => Math.abs(a.sortKeyPosition) - Math.abs(b.sortKeyPosition))
    .map(({ id, sortKeyPosition }) => ({ column: id, descending: sortKeyPosition < 0 }));
}

/** Order survives a synchronous output, up to the first key that the component may change. */
function survivingSortKeys(view: ComponentView, input: string): readonly SortKey[] {
  const { sortKeys } = view.getVirtualInput(input);
  const written = view.input(input).columns.filter(({ usage }) => usage === 'readWrite');
  const firstWritten = sortKeys.findIndex((key) => written.some(({ lineageId }) => lineageId === key.column));
  return firstWritten < 0 ? sortKeys : sortKeys.slice(0, firstWritten);
}

export function outputColumnsOf(view: ComponentView, output: Output): ColumnSet {
  const own = ownColumns(view, output);
  if (output.synchronousWith === undefined) {
    const sortKeys = view.surroundings.definition.sortKeys?.(view, output) ?? claimedSortKeys(output);
    return new ColumnSet(own, sortKeys, own.length > 0);
  }
  const upstream = view.getVirtualInput(output.synchronousWith);
  const sortKeys = survivingSortKeys(view, output.synchronousWith);
  if (own.length === 0 && sortKeys === upstream.sortKeys) return upstream;
  return new ColumnSet(upstream.columns.concat(own), sortKeys, upstream.isComplete);
}
