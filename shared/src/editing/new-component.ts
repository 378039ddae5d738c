import { produce } from 'immer';
import { noColumns } from '../analysis/columns.ts';
import type { ComponentDefinition } from '../components/definition.ts';
import { type Component, type IdMinter, type Properties, remembered, seededIds } from '../document/index.ts';
import { ComponentEditor } from './component-editor.ts';

/**
 * A component as `provideComponentProperties` leaves it. Its defaults are stored, so that a later change of
 * default cannot change what a saved package does.
 */
export function newComponent(definition: ComponentDefinition, name: string, mintId: IdMinter): Component {
  const properties = definition.properties.parse({}) as Properties;
  let component: Component = { kind: definition.kind, name, properties, inputs: [], outputs: [] };
  const editor = new ComponentEditor({
    id: definition.kind,
    definition,
    mintId,
    read: () => component,
    update(recipe) {
      component = produce(component, (draft: Component) => void recipe(draft));
    },
    virtualInput: () => noColumns,
    isAttached: () => false,
    notify() {},
    movePath() {},
    columnRenamed() {},
  });
  definition.provideComponentProperties({ component: editor.forHooks() });
  return component;
}

/** What a component of this kind starts out as. */
export const templateOf = remembered(
  (definition: ComponentDefinition): Component =>
    newComponent(definition, definition.title, seededIds(definition.kind)),
);
