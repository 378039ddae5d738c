import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection } from '@millrace/shared/document';
import { type FolderPrerequisite, ownFile } from '@millrace/shared/metadata';
import type { Access } from '../access.ts';
import { confinedMatch, matchesOf } from '../formats/paths.ts';
import { UserError } from '../user-error.ts';

/** A path that is written in a task, and so starts at the package. */
export const resolveOwnPath = (path: string, access: Access): string => access.resolvePath(ownFile(path), path);

/** The real path that a file connection names. */
export function pathOf(connection: Connection, access: Access): string {
  const { path } = connection.settings;
  if (!path) throw new UserError(`The connection ${connection.name} has no path. Choose a file.`);
  return access.resolvePath(connection, String(path));
}

/** The files that a Foreach File turns through, in order. */
export async function filesIn(
  { folder, files, recurse }: Omit<FolderPrerequisite, 'kind'>,
  access: Access,
): Promise<string[]> {
  const real = resolveOwnPath(folder, access);
  if (!statSync(real, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`There is no folder ${folder}. Create it, or choose another.`);
  // As on Windows, *.* takes files without an extension too.
  const pattern = files.trim().replace(/^(\*\.\*)?$/, '*');
  const paths = (await matchesOf(real, recurse ? `**/${pattern}` : pattern)).map((match) => join(real, match));
  for (const path of paths) confinedMatch(files, () => resolveOwnPath(path, access));
  return paths;
}
