import * as z from 'zod';
import { type DataType, dataTypeSchema, dt, type Value } from '../types/index.ts';
import { foreign, type Id, idSchema } from './common.ts';
import { enclosingTasks, eventOf, handlerAround } from './control-flow.ts';
import { eventVariablesOf } from './events.ts';
import type { PackageDocument, WorkspaceDocument } from './package.ts';

const declared = {
  name: z.string(),
  type: dataTypeSchema,
  /** Canonical text. */
  value: z.string().nullable(),
  description: z.string().optional(),
  /** It takes a time with more digits of a second than it can keep, with a warning. So does any that was imported. */
  cutsSeconds: z.boolean().optional(),
  foreign,
};

/** Given from outside for one run, and read-only during it. */
export const parameterSchema = z.strictObject({
  ...declared,
  /** A secret. Its value is never stored or shown, and comes from `--set` or the environment. */
  sensitive: z.boolean().optional(),
  /** A run is refused while it has no value. */
  required: z.boolean().optional(),
});
export type Parameter = z.infer<typeof parameterSchema>;

/** It is required, and its value is NULL or blank. */
export const lacksValue = ({ required, value }: Parameter): boolean => Boolean(required) && !value?.trim();

export const variableSchema = z.strictObject({
  ...declared,
  /** `User` unless set. */
  namespace: z.string().optional(),
  /** The task within which it can be seen; the whole package if absent. */
  scope: idSchema.optional(),
  /** Makes it computed: it is evaluated whenever it is read, and an assignment to it has no effect. */
  expression: z.string().optional(),
  readOnly: z.boolean().optional(),
  /** In a package that is called, it is the caller's variable of this name. Its own value is for a run on its own. */
  fromCaller: z.boolean().optional(),
  /** A new value raises OnVariableValueChanged. */
  raisesChangedEvent: z.boolean().optional(),
  /** SSIS's Object: it holds a result set or a list, which no expression can read. Its `type` and `value` are not used. */
  isObject: z.boolean().optional(),
});
export type Variable = z.infer<typeof variableSchema>;

export const qualifiedName = ({ namespace = 'User', name }: Variable): string => `${namespace}::${name}`;

/** A variable or parameter as a task sees it. */
export interface VisibleVariable {
  /** With its namespace: `User::Cutoff`, `$Package::Region`, `$Project::Server`, `System::StartTime`. */
  readonly name: string;
  readonly type: DataType;
  /** The value that a run starts with. The engine fills in the `System::` ones. */
  readonly value: Value;
  readonly writable: boolean;
  /** Among the package's variables, if it is one. */
  readonly id?: Id;
  readonly isComputed?: boolean;
  readonly sensitive?: boolean;
  /** An event or a caller gives it its value. */
  readonly isGivenLater?: boolean;
}

const systemTypes = {
  ContainerStartTime: dt('DT_DBTIMESTAMP'),
  CreationDate: dt('DT_DBTIMESTAMP'),
  CreatorComputerName: dt('DT_WSTR', 255),
  CreatorName: dt('DT_WSTR', 255),
  ExecutionInstanceGUID: dt('DT_WSTR', 38),
  InteractiveMode: dt('DT_BOOL'),
  LocaleID: dt('DT_I4'),
  MachineName: dt('DT_WSTR', 255),
  PackageID: dt('DT_WSTR', 38),
  PackageName: dt('DT_WSTR', 255),
  ParentContainerGUID: dt('DT_WSTR', 38),
  ServerExecutionID: dt('DT_I8'),
  StartTime: dt('DT_DBTIMESTAMP'),
  TaskID: dt('DT_WSTR', 38),
  TaskName: dt('DT_WSTR', 255),
  UserName: dt('DT_WSTR', 255),
  VersionBuild: dt('DT_I4'),
  VersionComments: dt('DT_WSTR', 4000),
  VersionGUID: dt('DT_WSTR', 38),
  VersionMajor: dt('DT_I4'),
  VersionMinor: dt('DT_I4'),
};
export type SystemVariable = keyof typeof systemTypes;

/** By qualified name, with their ids. A variable of an inner task hides an outer one of the same name. */
export function variablesInScope(
  document: PackageDocument,
  taskId: Id | undefined,
): Map<string, Variable & { id: Id }> {
  const all = Object.entries(document.variables);
  return new Map(
    [undefined, ...enclosingTasks(document, taskId)].flatMap((scope) =>
      all.flatMap(([id, variable]) =>
        variable.scope === scope ? [[qualifiedName(variable), { ...variable, id }]] : [],
      ),
    ),
  );
}

/** Those of the event handler that the task lies within, by name without `System::`. */
export function eventVariablesAt(document: PackageDocument, taskId: Id | undefined): Record<string, DataType> {
  const handler = document.tasks[handlerAround(document, taskId) ?? ''];
  return handler ? eventVariablesOf(eventOf(handler)) : {};
}

/**
 * What an expression can read within a task, or within the package alone. Sorted by name. During a run, `current` has
 * the values that have taken the place of the starting ones.
 */
export function visibleVariables(
  document: PackageDocument,
  workspace: WorkspaceDocument,
  taskId: Id | undefined,
  current?: ReadonlyMap<Id, Value>,
): VisibleVariable[] {
  const visible = new Map<string, VisibleVariable>();
  const show = (name: string, { type, value, sensitive }: Omit<Parameter, 'name'>): void =>
    void visible.set(name, { name, type, value, writable: false, sensitive });
  for (const [name, type] of Object.entries(systemTypes)) show(`System::${name}`, { type, value: null });
  for (const [bare, type] of Object.entries(eventVariablesAt(document, taskId))) {
    const name = `System::${bare}`;
    visible.set(name, { name, type, value: null, writable: bare === 'Propagate', isGivenLater: true });
  }
  for (const parameter of Object.values(workspace.parameters)) show(`$Project::${parameter.name}`, parameter);
  for (const parameter of Object.values(document.parameters)) show(`$Package::${parameter.name}`, parameter);
  for (const [name, variable] of variablesInScope(document, taskId)) {
    if (variable.isObject) continue;
    const { id, type, readOnly, fromCaller: isGivenLater } = variable;
    const isComputed = variable.expression !== undefined;
    const value = current?.has(id) ? (current.get(id) ?? null) : variable.value;
    visible.set(name, { name, type, value, writable: !readOnly && !isComputed, id, isComputed, isGivenLater });
  }
  return [...visible.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
