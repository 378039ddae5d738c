import { produce } from 'immer';
import type { ComponentDefinition } from '../components/index.ts';
import type { Component, Id, IdMinter, Input } from '../document/index.ts';
import { redirectReferences } from '../editing/references.ts';
import { fieldsOf } from '../fields/index.ts';

/** A new id for every component and for every column that one of them makes or describes, by its old id. */
export function freshIds(components: Readonly<Record<Id, Component>>, mintId: IdMinter): Map<Id, Id> {
  const ids = new Map(Object.entries(components).map(([id, { name }]) => [id, mintId(name)]));
  for (const { inputs, outputs } of Object.values(components)) {
    const external = [...inputs, ...outputs].flatMap(({ externalMetadata }) => externalMetadata?.columns ?? []);
    for (const { id, name } of [...outputs.flatMap(({ columns }) => columns), ...external]) ids.set(id, mintId(name));
  }
  const selected = Object.values(components).flatMap(({ inputs }) => inputs.flatMap(({ columns }) => columns));
  // A column that is not stored, such as an error column, has its component's id and a suffix.
  for (const { lineageId } of selected) {
    const owner = lineageId.replace(/\.\w+$/, '');
    if (Object.hasOwn(components, owner) && !ids.has(lineageId))
      ids.set(lineageId, ids.get(owner) + lineageId.slice(owner.length));
  }
  return ids;
}

/** A setting that has no form may hold a column's id, as an unpivoted column's destination does. */
function renumberSettings(
  { columns }: Input,
  { inputColumnProperties }: ComponentDefinition,
  ids: ReadonlyMap<Id, Id>,
): void {
  const typed = new Set(inputColumnProperties ? fieldsOf(inputColumnProperties).map(({ name }) => name) : []);
  for (const { properties = {} } of columns) {
    for (const [name, value] of Object.entries(properties)) {
      if (typeof value === 'string' && !typed.has(name)) properties[name] = ids.get(value) ?? value;
    }
  }
}

/** A reference to a column from outside the clipping stays as it is, until a path binds it again by name. */
export function withIds(component: Component, definition: ComponentDefinition, ids: ReadonlyMap<Id, Id>): Component {
  const fresh = (id: Id): Id => ids.get(id) ?? id;
  return produce(component, (draft: Component) => {
    for (const input of draft.inputs) {
      redirectReferences(draft, input, ids);
      renumberSettings(input, definition, ids);
      for (const column of input.columns) column.lineageId = fresh(column.lineageId);
    }
    for (const column of draft.outputs.flatMap(({ columns }) => columns)) column.id = fresh(column.id);
    for (const { externalMetadata: external } of [...draft.inputs, ...draft.outputs]) {
      if (!external) continue;
      for (const column of external.columns) column.id = fresh(column.id);
      external.mappings = Object.fromEntries(Object.entries(external.mappings).map((pair) => pair.map(fresh)));
    }
  });
}
