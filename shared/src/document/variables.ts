import { z } from 'zod';
import { type DataType, dataTypeSchema, dt, type Value } from '../types/index.ts';
import { foreign, type Id, idSchema } from './common.ts';
import type { PackageDocument, WorkspaceDocument } from './package.ts';

/** Given from outside for one run, and read-only during it. */
export const parameterSchema = z.strictObject({
  name: z.string(),
  type: dataTypeSchema,
  /** Canonical text. */
  value: z.string().nullable(),
  description: z.string().optional(),
  foreign,
});
export type Parameter = z.infer<typeof parameterSchema>;

export const variableSchema = parameterSchema.extend({
  /** The task within which it can be seen; the whole package if absent. */
  scope: idSchema.optional(),
});
export type Variable = z.infer<typeof variableSchema>;

/** A variable or parameter as a task sees it. */
export interface VisibleVariable {
  /** With its namespace: `User::Cutoff`, `$Package::Region`, `$Project::Server`, `System::StartTime`. */
  readonly name: string;
  readonly type: DataType;
  /** The value that a run starts with. The engine fills in the `System::` ones. */
  readonly value: Value;
  readonly writable: boolean;
}

const systemTypes = {
  ExecutionInstanceGUID: dt('DT_WSTR', 38),
  MachineName: dt('DT_WSTR', 255),
  PackageID: dt('DT_WSTR', 38),
  PackageName: dt('DT_WSTR', 255),
  StartTime: dt('DT_DBTIMESTAMP'),
  TaskID: dt('DT_WSTR', 38),
  TaskName: dt('DT_WSTR', 255),
  UserName: dt('DT_WSTR', 255),
  VersionGUID: dt('DT_WSTR', 38),
};
export type SystemVariable = keyof typeof systemTypes;

function enclosingTasks(document: PackageDocument, taskId: Id): Id[] {
  const chain: Id[] = [];
  for (let id: Id | undefined = taskId; id && !chain.includes(id); id = document.tasks[id]?.parent) chain.unshift(id);
  return chain;
}

/** Sorted by name. A variable of an inner task hides an outer one of the same name. */
export function visibleVariables(
  document: PackageDocument,
  workspace: WorkspaceDocument,
  taskId: Id,
): VisibleVariable[] {
  const visible = new Map<string, VisibleVariable>();
  const show = (namespace: string, { name, type, value }: Parameter): void => {
    const qualified = `${namespace}::${name}`;
    visible.set(qualified, { name: qualified, type, value, writable: namespace === 'User' });
  };
  for (const [name, type] of Object.entries(systemTypes)) show('System', { name, type, value: null });
  for (const parameter of Object.values(workspace.parameters)) show('$Project', parameter);
  for (const parameter of Object.values(document.parameters)) show('$Package', parameter);
  for (const scope of [undefined, ...enclosingTasks(document, taskId)]) {
    for (const variable of Object.values(document.variables)) if (variable.scope === scope) show('User', variable);
  }
  return [...visible.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
