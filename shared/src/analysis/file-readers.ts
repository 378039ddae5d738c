import { file } from '../connections/index.ts';
import type { Component, Task } from '../document/index.ts';
import { connectionOf, definitionOf } from './environment.ts';
import type { Formulas } from './formulas.ts';

/** Equal for components that plainly use one file: by one connection, or by one path. */
function fileKeyOf({ document, environment }: Formulas, { connection: id = '' }: Component): string | undefined {
  const connection = connectionOf(document, environment, id);
  if (connection?.kind !== file.kind) return undefined;
  const { settings, shared, propertyExpressions } = connection;
  return settings.path && !propertyExpressions ? JSON.stringify([settings.path, Boolean(shared)]) : id;
}

/** The name of a source in the flow that reads this component's file. */
export function fileReaderOf(formulas: Formulas, flow: Task, component: Component): string | undefined {
  const key = fileKeyOf(formulas, component);
  if (key === undefined) return undefined;
  return Object.values(flow.components).find(
    (other) => definitionOf(formulas.environment, other.kind).role === 'source' && fileKeyOf(formulas, other) === key,
  )?.name;
}
