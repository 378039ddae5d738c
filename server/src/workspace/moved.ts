import { resolve, win32 } from 'node:path';
import { connectionKindOf } from '@millrace/shared/connections';
import type { PackageDocument, Properties } from '@millrace/shared/document';
import { type FieldEntry, fieldsOf } from '@millrace/shared/fields';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import type * as z from 'zod';
import { portablePath } from '../portable-path.ts';

export const isPathField = ({ editor, holds }: FieldEntry): boolean =>
  editor === 'path' || holds === 'folder' || holds === 'package';

/** The package as it must read in another folder, for its relative paths to reach the same files. */
export function moved(document: PackageDocument, from: string, to: string): PackageDocument {
  if (from === to) return document;

  // Windows' rule covers both kinds of absolute path, and a package from SSIS has its kind on every system.
  const reaching = (path: string): string =>
    path === '' || win32.isAbsolute(path) ? path : portablePath(to, resolve(from, path)) || '.';

  function rebased(properties: Properties, schema: z.ZodObject | undefined): Properties {
    const result = { ...properties };
    for (const { name } of schema ? fieldsOf(schema).filter(isPathField) : []) {
      const path = properties[name];
      if (typeof path === 'string') result[name] = reaching(path);
    }
    return result;
  }

  const connections = Object.entries(document.connections).map(([id, connection]) => [
    id,
    { ...connection, settings: rebased(connection.settings, connectionKindOf(connection.kind)?.settings) },
  ]);
  const tasks = Object.entries(document.tasks).map(([id, task]) => [
    id,
    task.properties ? { ...task, properties: rebased(task.properties, taskDefinitionOf(task.kind).properties) } : task,
  ]);
  const { configurations, checkpoints } = document;
  return {
    ...document,
    connections: Object.fromEntries(connections),
    tasks: Object.fromEntries(tasks),
    configurations: configurations?.map((each) =>
      each.kind === 'file' && !each.indirect ? { ...each, source: reaching(each.source) } : each,
    ),
    checkpoints: checkpoints && { ...checkpoints, file: reaching(checkpoints.file) },
  };
}
