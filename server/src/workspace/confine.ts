import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { StatusError, UserError } from '../user-error.ts';

/** Holds secrets, the token and the history of runs. Git ignores it. */
export const privateFolder = '.millrace';

const forbiddenFolders = [privateFolder, '.git'];

const unusable = (path: string): UserError =>
  new UserError(`${path} is not a path that can be used. Check its length, and each folder and link in it.`);

/** Follows every link, also where the file, or the link's target, does not exist yet. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOTDIR' || code === 'ELOOP' || code === 'ENAMETOOLONG') throw unusable(path);
    if (code !== 'ENOENT' || dirname(path) === path) throw error;
  }
  const folder = realPathOf(dirname(path));
  const candidate = join(folder, basename(path));
  const isLink = lstatSync(candidate, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPathOf(resolve(folder, readlinkSync(candidate))) : candidate;
}

export const isClosed = (name: string): boolean => forbiddenFolders.includes(name.toLowerCase());

/** Whether the path is the folder, or lies in it at any depth. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

export function isOpenWithin(folder: string, path: string): boolean {
  return isWithin(folder, path) && !relative(folder, path).split(sep).some(isClosed);
}

/** Undefined where the system refuses the path: a file taken for a folder, a circle of links, a name too long. */
function usablePathOf(path: string): string | undefined {
  try {
    return realPathOf(path);
  } catch {
    return undefined;
  }
}

/** Merely to look up a path such as \\host\share makes Windows sign in to that host. */
function isOnOtherShare(path: string, allowedFolders: readonly string[]): boolean {
  const rootOf = (each: string): string => parse(each + sep).root.toLowerCase();
  return rootOf(path).startsWith('\\\\') && !allowedFolders.some((folder) => rootOf(folder) === rootOf(path));
}

/** The real form of a path that must lie in one of the folders, which are real themselves. */
export function confine(base: string, path: string, allowedFolders: readonly string[]): string {
  const absolute = resolve(base, path);
  const real = isOnOtherShare(absolute, allowedFolders) ? absolute : usablePathOf(absolute);
  if (real === undefined) throw unusable(path);
  if (allowedFolders.some((folder) => isOpenWithin(folder, real))) return real;
  throw new StatusError(
    403,
    `${path} is outside the folders that Millrace may use. Move the file into the workspace, or start the server with --allow FOLDER.`,
  );
}
