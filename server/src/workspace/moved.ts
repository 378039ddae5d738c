import { resolve, win32 } from 'node:path';
import type { PackageDocument, Properties } from '@millrace/shared/document';
import { fieldsOf } from '@millrace/shared/fields';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import { portablePath } from '../portable-path.ts';

const pathPropertiesOf = (taskKind: string): string[] =>
  fieldsOf(taskDefinitionOf(taskKind).properties)
    .filter(({ holds }) => holds === 'folder' || holds === 'package')
    .map(({ name }) => name);

/** The package as it must read in another folder, for its relative paths to reach the same files. */
export function moved(document: PackageDocument, from: string, to: string): PackageDocument {
  if (from === to) return document;

  function rebased(properties: Properties, names: readonly string[]): Properties {
    const result = { ...properties };
    for (const name of names) {
      const path = properties[name];
      // Windows' rule covers both kinds of absolute path, and a package from SSIS has its kind on every system.
      if (typeof path !== 'string' || path === '' || win32.isAbsolute(path)) continue;
      result[name] = portablePath(to, resolve(from, path)) || '.';
    }
    return result;
  }

  const connections = Object.entries(document.connections).map(([id, connection]) => [
    id,
    { ...connection, settings: rebased(connection.settings, ['path']) },
  ]);
  const tasks = Object.entries(document.tasks).map(([id, task]) => [
    id,
    task.properties ? { ...task, properties: rebased(task.properties, pathPropertiesOf(task.kind)) } : task,
  ]);
  return { ...document, connections: Object.fromEntries(connections), tasks: Object.fromEntries(tasks) };
}
