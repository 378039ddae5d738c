import { createHash } from 'node:crypto';
import { hostname, userInfo } from 'node:os';
import type { Analysis } from '@millrace/shared/analysis';
import type { Id, PackageDocument, Parameter, SystemVariable, WorkspaceDocument } from '@millrace/shared/document';
import { remembered } from '@millrace/shared/document';
import type { TypedValue, Value } from '@millrace/shared/types';

/** What the `System::` variables are made from. */
export interface Execution {
  readonly id: string;
  readonly packageName: string;
  readonly startedAt: Date;
  /** When the task under way started. */
  readonly taskStartedAt?: Date;
}

/** A run keeps its variables' current values in its own copies of these two. */
export interface Declarations {
  readonly document: PackageDocument;
  readonly workspace: WorkspaceDocument;
}

/** Millrace has no GUIDs of its own, so it derives ones that stay the same for the same thing. */
const guidOf = (text: string): string =>
  createHash('sha256')
    .update(text)
    .digest('hex')
    .toUpperCase()
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '{$1-$2-$3-$4-$5}');

const versionOf = remembered((tasks: PackageDocument['tasks']): string => guidOf(JSON.stringify(tasks)));

/** A container may run under a user id that has no name. */
function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return String(process.getuid?.() ?? '');
  }
}

function localTimestamp(date: Date): string {
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, -1).replace('T', ' ').replace('.000', '');
}

/** What the package says of itself comes before what is derived here. */
export function systemValues(
  document: PackageDocument,
  taskId: Id | undefined,
  execution: Execution,
): Map<string, Value> {
  const { id, packageName, startedAt, taskStartedAt = startedAt } = execution;
  const task = document.tasks[taskId ?? ''];
  const guidOfTask = (each: Id | undefined): string => guidOf(each ? `${packageName}/${each}` : packageName);
  const system: Record<SystemVariable, Value> = {
    ContainerStartTime: localTimestamp(taskStartedAt),
    CreationDate: null,
    CreatorComputerName: '',
    CreatorName: '',
    ExecutionInstanceGUID: guidOf(id),
    InteractiveMode: 'false',
    LocaleID: '1033',
    MachineName: hostname(),
    PackageID: guidOf(packageName),
    PackageName: packageName,
    ParentContainerGUID: guidOfTask(task?.parent),
    ServerExecutionID: '0',
    StartTime: localTimestamp(startedAt),
    TaskID: guidOfTask(taskId),
    TaskName: task?.name ?? '',
    UserName: userName(),
    VersionBuild: '0',
    VersionComments: '',
    VersionGUID: versionOf(document.tasks),
    VersionMajor: '1',
    VersionMinor: '0',
    ...document.systemValues,
  };
  return new Map(Object.entries(system).map(([name, value]) => [`System::${name}`, value]));
}

function withValues<Declared extends Parameter>(
  declared: Record<Id, Declared>,
  values: ReadonlyMap<Parameter, Value>,
): Record<Id, Declared> {
  return Object.fromEntries(
    Object.entries(declared).map(([id, each]) => [
      id,
      values.has(each) ? { ...each, value: values.get(each) ?? null, expression: undefined } : each,
    ]),
  );
}

/** A value takes the place of a computed variable's expression. */
export const assign = ({ document, workspace }: Declarations, values: ReadonlyMap<Parameter, Value>): Declarations => ({
  document: {
    ...document,
    variables: withValues(document.variables, values),
    parameters: withValues(document.parameters, values),
  },
  workspace: { ...workspace, parameters: withValues(workspace.parameters, values) },
});

/** What a data flow may read, once its computed variables have been answered. */
export const flowVariables = (
  { tasks }: Analysis,
  taskId: Id,
  system: ReadonlyMap<string, Value>,
): Map<string, TypedValue> =>
  new Map(
    tasks.get(taskId)?.variables.map(({ name, type, value }) => [name, { type, value: system.get(name) ?? value }]),
  );
