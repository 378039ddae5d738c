import { sep } from 'node:path';
import { type Analysis, type ComponentAnalysis, type Formulas, tasksBefore } from '@millrace/shared/analysis';
import { connectionKindOf, maskSql } from '@millrace/shared/connections';
import { type Connection, enclosingTasks, type Id } from '@millrace/shared/document';
import type { Prerequisite } from '@millrace/shared/metadata';
import { executePackage, executeSql, sequence } from '@millrace/shared/tasks';
import type { Access } from '../access.ts';
import { wildcard } from '../formats/paths.ts';
import { pathOf } from '../tasks/paths.ts';
import { UserError } from '../user-error.ts';

/** What may have been created by the time that a task starts. */
export interface Created {
  /** By real path. */
  readonly files: readonly string[];
  /** Any other file too, since some path is not known. */
  readonly anyFile: boolean;
  /** A database, a login or a table. */
  readonly databaseObjects: boolean;
}

export const nothingCreated: Created = { files: [], anyFile: false, databaseObjects: false };

const startsAsDml = /^[\s;]*(select|insert|update|delete|merge|truncate|begin)\b/i;
const mayDefine =
  /\b(create|alter|drop|grant|restore|import|exec|execute|call|do)\b|\bselect\b[^;]*(\binto\b|\w\s*\()/i;

/** It errs towards yes: a function that a query calls can create a table too. */
function mayCreateObjects(prerequisite: Prerequisite | undefined): boolean {
  if (prerequisite?.kind !== 'sql' || typeof prerequisite.sql !== 'string') return true;
  const code = maskSql(prerequisite.sql, connectionKindOf(prerequisite.connection.kind) ?? {});
  return !startsAsDml.test(code) || mayDefine.test(code);
}

/** A path that cannot be resolved is its own component's problem. */
function realPathOf(connection: Connection, access: Access): string | undefined {
  try {
    return pathOf(connection, access);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

const writesFile = ({ definition, view }: ComponentAnalysis): boolean =>
  (definition.role === 'destination' || Boolean(definition.storesRows)) &&
  connectionKindOf(view.connection?.kind ?? '')?.family !== 'database';

/** `inherited` is what the package's callers may have created. */
export function createdBefore(
  taskId: Id,
  formulas: Formulas,
  analysis: Analysis,
  access: Access,
  inherited: Created,
): Created {
  const ids = new Set(tasksBefore(formulas, taskId));
  const tasks = [...analysis.tasks.values()].filter(({ id }) => ids.has(id));
  const writers = [...analysis.components.values()]
    .filter((each) => ids.has(each.view.surroundings.flowId) && writesFile(each))
    .map(({ view }) => view.surroundings);
  const callsPackage = tasks.some(({ task }) => task.kind === executePackage.kind);
  // A loop may make no turn until the files that its package reads have come.
  const [task, ...containers] = enclosingTasks(formulas.document, taskId)
    .toReversed()
    .map((id) => formulas.document.tasks[id]);
  const isCallInLoop = task?.kind === executePackage.kind && containers.some((each) => each?.kind !== sequence.kind);
  const scripts = tasks.filter(({ task }) => task.kind === executeSql.kind);
  return {
    files: [
      ...inherited.files,
      ...writers.flatMap(({ connection }) => (connection && realPathOf(connection, access)) ?? []),
    ],
    anyFile:
      inherited.anyFile || callsPackage || isCallInLoop || writers.some(({ timing }) => timing.isConnectionUnknown),
    databaseObjects:
      inherited.databaseObjects ||
      callsPackage ||
      scripts.some(({ pending }) => mayCreateObjects(pending?.prerequisite)),
  };
}

/** A destination creates the folders above its file. */
export const mayHaveWrittenIn = ({ files, anyFile }: Created, folder: string): boolean =>
  anyFile || files.some((file) => file.startsWith(folder + sep));

/** Whether what the connection leads to may be other than it is now. */
export function mayHaveChanged(created: Created, connection: Connection, access: Access): boolean {
  const family = connectionKindOf(connection.kind)?.family;
  if (family === 'database') return created.databaseObjects;
  const isAnyWritten = created.anyFile || created.files.length > 0;
  if (family === 'cache' || wildcard.test(String(connection.settings.path))) return family === 'cache' || isAnyWritten;
  return created.anyFile || created.files.includes(realPathOf(connection, access) ?? '');
}
