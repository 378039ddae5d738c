import type { ColumnSet } from '../analysis/columns.ts';
import type { ComponentDefinition } from '../components/definition.ts';
import type { Component, Id, IdMinter, Side } from '../document/index.ts';

export type Hook = Extract<
  keyof ComponentDefinition,
  `on${string}` | 'provideComponentProperties' | 'reinitializeMetadata'
>;

/** A hook that a transaction fired, whether or not the component listens to it. */
export interface Notification {
  readonly hook: Hook;
  readonly componentId: Id;
  readonly componentName: string;
  /** The port, column or property concerned. */
  readonly detail?: string;
}

/** All that a component's editors know of the package around it. */
export interface EditHost {
  readonly id: Id;
  readonly definition: ComponentDefinition;
  readonly mintId: IdMinter;
  read(): Component;
  update(recipe: (draft: Component) => void): void;
  notify(hook: Hook, detail?: string): void;
  virtualInput(input: string): ColumnSet;
  isAttached(side: Side, port: string): boolean;
  /** Moves the port's path to its new name, or detaches the path when the port is about to go. */
  movePath(side: Side, port: string, newName: string | undefined): void;
  /** Lets downstream components remember the new name. */
  columnRenamed(lineageId: Id, name: string): void;
}
