import { lstatSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { ownFile } from '@millrace/shared/metadata';
import type { FileSystemProperties } from '@millrace/shared/tasks';
import { counted } from '@millrace/shared/wording';
import type { Access } from '../access.ts';
import { wildcard } from '../formats/paths.ts';
import { UserError } from '../user-error.ts';
import { isWithin } from '../workspace/confine.ts';
import { type Changes, isReadOnly } from './changes.ts';
import { type Entry, entriesIn, isWorkingFile, type Place, requireFile, requireFolder, statOf } from './places.ts';

export interface Request {
  readonly settings: FileSystemProperties;
  readonly source: Place;
  /** The source again, for an operation that has none. */
  readonly destination: Place;
  readonly access: Access;
}

export interface Plan {
  /** What the run's log calls it: "the move of a.csv". */
  readonly title: string;
  /** The single files that it replaces or removes, at which it takes turns with data flows. */
  readonly files?: readonly string[];
  /** Checks all that it can before its first change, and says what it did. */
  carryOut(changes: Changes): Promise<string>;
}

/** A link that is already in a folder may lead anywhere, so each path in it is resolved and confined by itself. */
const resolveIn = (folder: string, name: string, access: Access): string =>
  access.resolvePath(ownFile(folder), join(folder, name));

/** No data flow can be writing a file that is missing or read-only, so there is no turn to wait for. */
function ifWritable(path: string): string[] {
  const found = statOf(path);
  return found?.isFile() && !isReadOnly(found) ? [path] : [];
}

function refuseReadOnly(path: string): void {
  if (isReadOnly(statSync(path))) throw new UserError(`${path} is read-only. Clear that with Set attributes first.`);
}

function requireFree(target: string, { settings, access }: Request): void {
  access.requireExpendable?.(target);
  if (!statOf(target)) return;
  requireFile(target);
  if (!settings.overwrite) throw new UserError(`${target} exists already. Turn on Overwrite, or choose another path.`);
  refuseReadOnly(target);
}

function fileTargetOf({ settings: { operation }, source, destination, access }: Request): string {
  const isFolder = destination.namesFolder || statOf(destination.real)?.isDirectory();
  if (operation === 'moveFile')
    requireFolder(destination.real, 'Create it first, or use Rename file to give the file a new path.');
  else if (!isFolder) requireFolder(dirname(destination.real));
  else if (operation === 'copyFile') requireFolder(destination.real);
  else throw new UserError(`${destination.real} is a folder. Add the file's new name, or use Move file.`);
  return isFolder ? resolveIn(destination.real, basename(source.link ?? source.real), access) : destination.real;
}

function transferFile(request: Request): Plan {
  const { settings, source, access } = request;
  const [target, original] = [fileTargetOf(request), source.link ?? source.real];
  const isCopy = settings.operation === 'copyFile';
  if (target === source.real) throw new UserError(`${target} is both the source and the destination. Change one.`);
  if (!isCopy) access.requireExpendable?.(original);
  return {
    title: `the ${isCopy ? 'copy' : 'move'} of ${original}`,
    files: isCopy ? [target] : [target, ...ifWritable(source.real)],
    async carryOut(changes) {
      requireFile(source.real);
      requireFree(target, request);
      // A link may lead nowhere from another folder, so it is the file that goes there.
      const isRenamed = !isCopy && !source.link && (await changes.rename(original, target));
      if (!isRenamed) await changes.copyFile(source.real, target);
      if (!isRenamed && !isCopy) await changes.unlink(original);
      return `${isCopy ? 'Copied' : 'Moved'} ${original} to ${target}`;
    },
  };
}

/** Where each entry of the source folder goes. It throws if any of them cannot. */
function targetsOf(entries: readonly Entry[], request: Request): (Entry & { target: string })[] {
  const { settings, source, destination, access } = request;
  return entries.map(({ path, type }) => {
    const name = relative(source.real, path);
    const target = type.isSymbolicLink()
      ? join(resolveIn(destination.real, dirname(name), access), basename(name))
      : resolveIn(destination.real, name, access);
    if (isWithin(source.real, target)) throw new UserError(`${path} would land in the source folder. Choose another.`);
    const present = lstatSync(target, { throwIfNoEntry: false });
    if (type.isDirectory()) present ? requireFolder(target) : access.requireExpendable?.(target);
    else if (!type.isFile() && !type.isSymbolicLink()) requireFile(path);
    else if (!(present?.isSymbolicLink() && settings.overwrite)) requireFree(target, request);
    return { path, type, target };
  });
}

/** The source's contents join whatever the destination holds. */
function transferFolder(request: Request): Plan {
  const { settings, source, destination, access } = request;
  const [from, to, isCopy] = [source.real, destination.real, settings.operation === 'copyFolder'];
  if (isWithin(from, to)) throw new UserError(`${from} cannot go into itself. Choose a destination outside it.`);
  if (!isCopy && source.link) throw new UserError(`${source.link} is a link. Name the folder that it leads to.`);
  if (!isCopy) access.requireExpendable?.(from);
  return {
    title: `the ${isCopy ? 'copy' : 'move'} of ${from}`,
    async carryOut(changes) {
      requireFolder(from);
      const isNew = !statOf(to);
      if (!isNew) requireFolder(to);
      const all = await entriesIn(from, access);
      const entries = targetsOf(
        all.filter((entry) => !isWorkingFile(entry)),
        request,
      );
      const folders = [{ path: from, target: to }, ...entries.filter(({ type }) => type.isDirectory())];
      const files = entries.filter(({ type }) => !type.isDirectory());
      const summary = `${isCopy ? 'Copied' : 'Moved'} ${counted(files.length, 'file')} from ${from} to ${to}`;
      await changes.createFolder(dirname(to));
      if (!isCopy) for (const { path } of all.filter(isWorkingFile)) await changes.unlink(path);
      if (!isCopy && isNew && (await changes.rename(from, to))) return summary;
      for (const { path, target } of folders) await changes.createFolder(target, statSync(path).mode | 0o700);
      const copied: string[] = [];
      for (const { path, type, target } of files) {
        if (!isCopy && (await changes.rename(path, target))) continue;
        await (type.isFile() ? changes.copyFile(path, target) : changes.copyLink(path, target));
        copied.push(path);
      }
      if (isCopy) return summary;
      changes.flush();
      for (const path of copied) await changes.unlink(path);
      for (const { path } of folders.toReversed()) await changes.removeFolder(path);
      return summary;
    },
  };
}

function deleteFile({ source, access }: Request): Plan {
  const target = source.link ?? source.real;
  access.requireExpendable?.(target);
  return {
    title: `the deletion of ${target}`,
    files: ifWritable(source.real),
    async carryOut(changes) {
      if (!source.link && !statOf(target) && !wildcard.test(target)) return `There was no file ${target} to delete`;
      if (!source.link) {
        requireFile(target);
        refuseReadOnly(target);
      }
      await changes.unlink(target);
      return `Deleted ${target}`;
    },
  };
}

function clearFolder(request: Request): Plan {
  const { settings, source, access } = request;
  const [target, keepsFolder] = [source.real, settings.operation === 'emptyFolder'];
  if (source.link && !keepsFolder) return deleteFile(request);
  access.requireExpendable?.(target);
  return {
    title: `the ${keepsFolder ? 'emptying' : 'deletion'} of ${target}`,
    async carryOut(changes) {
      if (!keepsFolder && !statOf(target)) return `There was no folder ${target} to delete`;
      requireFolder(target);
      const stays = (entry: Entry): boolean => keepsFolder && isWorkingFile(entry) && dirname(entry.path) === target;
      for (const { path, type } of (await entriesIn(target, access)).filter((entry) => !stays(entry)).toReversed())
        await (type.isDirectory() ? changes.removeFolder(path) : changes.unlink(path));
      if (!keepsFolder) await changes.removeFolder(target);
      return `${keepsFolder ? 'Emptied' : 'Deleted'} ${target}`;
    },
  };
}

const createFolder = ({ settings, source: { real: target } }: Request): Plan => ({
  title: `the folder ${target}`,
  async carryOut(changes) {
    if (!statOf(target)) return changes.createFolder(target).then(() => `Made ${target}`);
    requireFolder(target);
    if (settings.useExisting) return `${target} was there already`;
    throw new UserError(`${target} exists already. Turn on Use the folder if it exists, or choose another path.`);
  },
});

const setAttributes = ({ settings: { readOnly }, source: { real: target } }: Request): Plan => ({
  title: `the attributes of ${target}`,
  async carryOut(changes) {
    // On Windows the attribute does not keep anyone from writing in a folder, as taking its permissions away would.
    if (statOf(target)?.isDirectory()) return `Left ${target} as it is, since only a file can be read-only`;
    requireFile(target);
    await changes.setReadOnly(target, readOnly);
    return `Made ${target} ${readOnly ? 'read-only' : 'writable'}`;
  },
});

const operations: Record<FileSystemProperties['operation'], (request: Request) => Plan> = {
  copyFile: transferFile,
  moveFile: transferFile,
  renameFile: transferFile,
  deleteFile,
  createFolder,
  copyFolder: transferFolder,
  moveFolder: transferFolder,
  emptyFolder: clearFolder,
  deleteFolder: clearFolder,
  setAttributes,
};

/** Changes nothing yet. It throws if the paths rule the operation out. */
export const planOperation = (request: Request): Plan => operations[request.settings.operation](request);
