import { type Component, type Id, type Input, type OutputColumn, partsOf } from '../document/index.ts';
import { referencedColumnIds, replaceColumnId } from '../expressions/index.ts';

// A component refers to an upstream column in three ways: a mapping, an output column's source, an expression.

const outputColumnsOf = (component: Component): OutputColumn[] => component.outputs.flatMap(({ columns }) => columns);

/** The name of a column or output whose expression uses the column. */
export const expressionUsing = (component: Component, lineageId: Id): string | undefined =>
  partsOf(component).find(
    ({ settings }) => settings.expression && referencedColumnIds(settings.expression).includes(lineageId),
  )?.settings.name;

export const referencedIds = (component: Component, input: Input): Set<Id> =>
  new Set([
    ...Object.values(input.externalMetadata?.mappings ?? {}),
    ...outputColumnsOf(component).flatMap(({ sources }) => sources?.[input.name] ?? []),
    ...partsOf(component).flatMap(({ settings: { expression } }) =>
      expression ? referencedColumnIds(expression) : [],
    ),
  ]);

/** Points references at other columns, given by old lineage id. */
export function redirectReferences(draft: Component, input: Input, newIds: ReadonlyMap<Id, Id>): void {
  const mappings = input.externalMetadata?.mappings ?? {};
  for (const [externalId, id] of Object.entries(mappings)) mappings[externalId] = newIds.get(id) ?? id;
  for (const { sources } of outputColumnsOf(draft)) {
    const id = sources?.[input.name];
    if (sources && id) sources[input.name] = newIds.get(id) ?? id;
  }
  for (const { settings } of partsOf(draft)) {
    for (const id of settings.expression ? referencedColumnIds(settings.expression) : []) {
      settings.expression = replaceColumnId(settings.expression ?? '', id, newIds.get(id) ?? id);
    }
  }
}

/** Removes the mappings and sources that name these columns, and the output columns that this leaves with no source. */
export function dropReferences(draft: Component, input: Input, lineageIds: ReadonlySet<Id>): void {
  const mappings = input.externalMetadata?.mappings ?? {};
  for (const [externalId, id] of Object.entries(mappings)) if (lineageIds.has(id)) delete mappings[externalId];
  for (const output of draft.outputs) {
    output.columns = output.columns.filter(({ sources }) => {
      if (!sources || !lineageIds.has(sources[input.name] ?? '')) return true;
      delete sources[input.name];
      return Object.keys(sources).length > 0;
    });
  }
}
