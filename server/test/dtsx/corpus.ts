import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { emptyWorkspace } from '@millrace/shared/document';
import { importPackage, importProject } from '@millrace/shared/dtsx';

export const corpusFolder = '../shared/dtsx/packages';

export const packagesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.dtsx'))
    .sort()
    .map((file) => join(folder, file));

/** Imports a package with the .conmgr and .params files that lie beside it. */
export function importFile(path) {
  const files = readdirSync(dirname(path))
    .filter((name) => /\.(conmgr|params)$/.test(name))
    .map((name) => ({ name, text: readFileSync(join(dirname(path), name), 'utf8') }));
  const { connections, parameters } = importProject(files);
  const [name, workspace] = [basename(path, '.dtsx'), { ...emptyWorkspace, connections, parameters }];
  return { path, name, workspace, ...importPackage(readFileSync(path, 'utf8'), { name, workspace }) };
}
