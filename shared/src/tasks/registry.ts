import type { Id, Task } from '../document/index.ts';
import { fieldsInForce } from '../fields/index.ts';
import { dataFlow } from './data-flow.ts';
import type { TaskDefinition } from './definition.ts';
import { executePackage } from './execute-package.ts';
import { executeSql } from './execute-sql.ts';
import { expressionTask } from './expression.ts';
import { forLoop } from './for-loop.ts';
import { foreachFile } from './foreach-file.ts';
import { foreachRow } from './foreach-row.ts';
import { placeholderTask } from './placeholder.ts';
import { sequence } from './sequence.ts';

/** In toolbox order. */
export const builtInTasks: readonly TaskDefinition[] = [
  dataFlow,
  executeSql,
  expressionTask,
  executePackage,
  sequence,
  foreachFile,
  foreachRow,
  forLoop,
];

export const taskDefinitionOf = (kind: string): TaskDefinition =>
  builtInTasks.find((definition) => definition.kind === kind) ?? placeholderTask;

/** Its own connection, and the file connections that its properties name. */
export function connectionIdsOf({ kind, connection, properties = {} }: Task): Id[] {
  const files = fieldsInForce(taskDefinitionOf(kind).properties, properties).filter(
    ({ holds }) => holds === 'fileConnection',
  );
  return [connection, ...files.map(({ name }) => properties[name])].filter((id) => typeof id === 'string');
}
