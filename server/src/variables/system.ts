import { createHash } from 'node:crypto';
import { hostname, userInfo } from 'node:os';
import type { Analysis } from '@millrace/shared/analysis';
import type { Id, PackageDocument, Parameter, SystemVariable, WorkspaceDocument } from '@millrace/shared/document';
import { eventVariablesAt, remembered } from '@millrace/shared/document';
import type { TypedValue, Value } from '@millrace/shared/types';

/** What the `System::` variables are made from. */
export interface Execution {
  readonly id: string;
  readonly packageName: string;
  readonly startedAt: Date;
  /** When the task under way started. */
  readonly taskStartedAt?: Date;
  readonly taskName?: string;
  /** Within an event handler that is under way: the event's variables, by bare name. */
  readonly event?: Readonly<Record<string, Value>>;
}

/** Where the starting values of variables and parameters are. */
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

export function localTimestamp(date: Date): string {
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, -1).replace('T', ' ').replace('.000', '');
}

export const guidOfTask = (packageName: string, taskId: Id | undefined): string =>
  guidOf(taskId ? `${packageName}/${taskId}` : packageName);

/** What an event's variables are while there is no event, so that a handler's expressions can be tried. */
const blankEventValues = (document: PackageDocument, taskId: Id | undefined, now: Date): Record<string, Value> => {
  const blanks: Partial<Record<string, Value>> = { DT_BOOL: 'false', DT_I4: '0', DT_DBTIMESTAMP: localTimestamp(now) };
  const variables = Object.entries(eventVariablesAt(document, taskId));
  return Object.fromEntries(variables.map(([name, { kind }]) => [name, blanks[kind] ?? '']));
};

/** What the package says of itself comes before what is derived here. */
export function systemValues(
  document: PackageDocument,
  taskId: Id | undefined,
  execution: Execution,
): Map<string, Value> {
  const { id, packageName, startedAt, taskStartedAt = startedAt } = execution;
  const task = document.tasks[taskId ?? ''];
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
    ParentContainerGUID: guidOfTask(packageName, task?.parent),
    ServerExecutionID: '0',
    StartTime: localTimestamp(startedAt),
    TaskID: guidOfTask(packageName, taskId),
    TaskName: execution.taskName ?? task?.name ?? '',
    UserName: userName(),
    VersionBuild: '0',
    VersionComments: '',
    VersionGUID: versionOf(document.tasks),
    VersionMajor: '1',
    VersionMinor: '0',
    ...document.systemValues,
  };
  const all = { ...system, ...blankEventValues(document, taskId, startedAt), ...execution.event };
  return new Map(Object.entries(all).map(([name, value]) => [`System::${name}`, value]));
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
