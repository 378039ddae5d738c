import type { Id } from './common.ts';
import { enclosingTasks, eventOf } from './control-flow.ts';
import { eventHandlerKind } from './events.ts';
import { legalName } from './names.ts';
import type { PackageDocument, Task } from './package.ts';
import { qualifiedName, type Variable } from './variables.ts';

// The first part of SSIS's property paths, such as `\Package\Loop\Task` in `\Package\Loop\Task.Properties[TimeOut]`.

export interface PlacedProperty {
  /** The path of the thing that has the property. */
  readonly place: string;
  readonly property: string;
}

export const spelled = ({ place, property }: PlacedProperty): string => `${place}.Properties[${property}]`;

/** `.Properties[Value]` can also be written `.Value`, and a variable of the namespace User without that. */
export function parsePropertyPath(text: string): PlacedProperty | undefined {
  const [, place, bracketed, bare] = /^\\?(Package.*?)\.(?:Properties\[(.*)\]|(\w+))$/is.exec(text.trim()) ?? [];
  const property = bracketed ?? bare;
  if (!place || !property) return undefined;
  return { place: `\\${place}`.replace(/\.Variables\[(?![^\]]*::)/i, '$&User::'), property };
}

/** Without an id, that of the package. */
export function placeOfTask(document: PackageDocument, id: Id | undefined): string {
  const steps = enclosingTasks(document, id).map((each) => {
    const task = document.tasks[each] as Task;
    return task.kind === eventHandlerKind ? `.EventHandlers[${eventOf(task)}]` : `\\${legalName(task.name)}`;
  });
  return `\\Package${steps.join('')}`;
}

export const placeOfVariable = (document: PackageDocument, variable: Variable): string =>
  `${placeOfTask(document, variable.scope)}.Variables[${qualifiedName(variable)}]`;

export const placeOfParameter = (name: string): string => `\\Package.Variables[$Package::${name}]`;

export const placeOfConnection = (name: string): string => `\\Package.Connections[${name}]`;
