import { connectionKindOf } from '../connections/index.ts';
import type { Connection } from '../document/index.ts';
import { fieldsOf } from '../fields/index.ts';

const isAbsolute = (path: string): boolean => /^([a-z]:|[\\/])/i.test(path);

/** A browser has no `node:path`, and its ports resolve against a root, which loses a `..` that leaves the workspace. */
function stepsOf(path: string): string[] {
  const steps: string[] = [];
  for (const step of path.split(/[\\/]/)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps;
}

/** The folder that a package's relative paths start from. */
export const folderOf = (file: string): string => stepsOf(file).slice(0, -1).join('/');

/** A path that starts at one folder of the workspace, as it is written from another. */
export function rebasePath(path: string, from: string, to: string): string {
  if (path === '' || isAbsolute(path)) return path;
  const [start, end] = [stepsOf(to), stepsOf(`${from}/${path}`)];
  const differsAt = start.findIndex((step, depth) => step !== end[depth]);
  const shared = differsAt < 0 ? start.length : differsAt;
  return [...start.slice(shared).map(() => '..'), ...end.slice(shared)].join('/') || '.';
}

/** The connection as a package in another folder must write it, to reach the same file. */
export function rebaseConnection(connection: Connection, from: string, to: string): Connection {
  const kind = connectionKindOf(connection.kind);
  const settings = { ...connection.settings };
  for (const { name, editor } of kind ? fieldsOf(kind.settings) : []) {
    const path = settings[name];
    if (editor === 'path' && typeof path === 'string') settings[name] = rebasePath(path, from, to);
  }
  return { ...connection, settings };
}
