import { existsSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { packageExtension } from '@millrace/shared/document';
import { UserError } from '../user-error.ts';
import {
  environmentFor,
  type OpenedPackage,
  type Overridden,
  type Overrides,
  openSavedPackage,
  scopeOfFile,
  withOverrides,
} from '../workspace/index.ts';

function checkIsFile(file: string): void {
  const found = statSync(file, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new UserError(`${file} is a folder. Name a .mill.json or .dtsx file in it.`);
  if (!found && existsSync(file + packageExtension))
    throw new UserError(`There is no package ${file}. Add its extension: "${file}${packageExtension}".`);
}

async function openInPlace(file: string): Promise<OpenedPackage> {
  // SSIS's format takes time to load, and a saved package does not need it.
  const { openDtsx } = await import('./open-dtsx.ts');
  const scope = scopeOfFile(file);
  const environment = environmentFor(scope);
  const { document, workspace, secrets } = openDtsx(file, environment.workspace);
  return { document, environment: { ...environment, workspace }, scope: { ...scope, secrets } };
}

/** Opens a saved package, or a .dtsx where it lies. */
export async function openPackage(file: string, overrides: Overrides = {}): Promise<Overridden> {
  checkIsFile(file);
  const isDtsx = extname(file).toLowerCase() === '.dtsx';
  return withOverrides(isDtsx ? await openInPlace(file) : openSavedPackage(file), overrides);
}
