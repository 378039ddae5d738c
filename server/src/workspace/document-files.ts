import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import {
  emptyWorkspace,
  type Loaded,
  type PackageDocument,
  packageExtension,
  parsePackage,
  parseWorkspace,
  serialize,
  type WorkspaceDocument,
} from '@millrace/shared/document';
import { isOutOfDate, rereadPackage, rereadWorkspace } from '@millrace/shared/dtsx/reread';
import { globSync } from 'tinyglobby';
import { inNaturalOrder } from '../natural-order.ts';
import { messageOf, StatusError, UserError } from '../user-error.ts';
import { isOpenWithin, realPathOf } from './confine.ts';
import { replaceFile } from './replace-file.ts';

export const workspaceFile = 'millrace.json';

export type Versioned<Document> = Loaded<Document> & { readonly version: string };

/** The version of a file that does not exist, or cannot be read. No save that starts from it replaces anything. */
export const noVersion = '';

const versionOf = (content: Uint8Array | string): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 20);

function readDocument<Document>(path: string, parse: (text: string) => Loaded<Document>): Versioned<Document> {
  const bytes = readFileSync(path);
  const loaded: Loaded<Document> = isUtf8(bytes)
    ? parse(new TextDecoder().decode(bytes))
    : { fault: { code: 'invalid-json', message: 'The file is not UTF-8 text. Save it as UTF-8.' } };
  return { version: 'fault' in loaded ? noVersion : versionOf(bytes), ...loaded };
}

/** The file in today's format, with its placeholders as they were saved. */
export function readSavedPackage(path: string): Versioned<PackageDocument> {
  if (!existsSync(path)) throw new StatusError(404, `There is no package ${basename(path)}.`);
  return readDocument(path, parsePackage);
}

/** By path. A second reading takes as long as an import, and a loop may call one package many times. */
const rereadings = new Map<string, { versions: string; document: PackageDocument }>();

/** With all that Millrace has come to understand since the package was imported. That waits for a sound workspace. */
export function readPackageFile(path: string, root = workspaceRootOf(path)): Versioned<PackageDocument> {
  const read = readSavedPackage(path);
  if ('fault' in read || !isOutOfDate(read.document)) return read;
  const workspace = readWorkspaceFile(root);
  if ('fault' in workspace) return read;
  const [versions, known] = [`${read.version} ${workspace.version}`, rereadings.get(path)];
  const document = known?.versions === versions ? known.document : rereadPackage(read.document, workspace.document);
  rereadings.set(path, { versions, document });
  return { ...read, document };
}

function markedShared(document: WorkspaceDocument, shared: true | undefined): WorkspaceDocument {
  const connections = Object.entries(document.connections).map(([id, connection]) => [id, { ...connection, shared }]);
  return { ...document, connections: Object.fromEntries(connections) };
}

export function refuseFileAsFolder(folder: string): void {
  if (existsSync(folder) && statSync(folder).isFile()) throw new UserError(`${folder} is a file. Name a folder.`);
}

/** A folder without the file is an empty workspace. */
export function readWorkspaceFile(root: string): Versioned<WorkspaceDocument> {
  const path = join(root, workspaceFile);
  if (!isOpenWithin(realPathOf(root), realPathOf(path))) {
    const message = 'The file is a link that leaves the workspace. Put a copy in its place.';
    return { version: noVersion, fault: { code: 'invalid-package', message } };
  }
  if (!existsSync(path)) return { version: noVersion, document: emptyWorkspace };
  const read = readDocument(path, parseWorkspace);
  return 'fault' in read ? read : { ...read, document: markedShared(rereadWorkspace(read.document), true) };
}

/** For a caller that is about to change the workspace, or to build on it. */
export function requireWorkspaceFile(root: string): { document: WorkspaceDocument; version: string } {
  const read = readWorkspaceFile(root);
  if ('fault' in read) throw new UserError(`Mend ${workspaceFile} first. ${read.fault.message}`);
  return read;
}

/**
 * Replaces the file at once and whole, if it is still at `fromVersion`, and returns its new version. It is
 * synchronous so that no other request comes between the check and the write.
 */
export function writeDocumentFile(
  path: string,
  document: PackageDocument | WorkspaceDocument,
  fromVersion: string,
): string {
  const text = serialize(document);
  const current = existsSync(path) ? versionOf(readFileSync(path)) : noVersion;
  // A save whose answer was lost is sent again, and is no conflict.
  if (fromVersion !== noVersion && current === versionOf(text)) return current;
  if (current === noVersion && fromVersion !== noVersion)
    throw new StatusError(404, `${basename(path)} has been renamed or deleted since it was opened.`);
  if (current !== fromVersion) {
    const cause = fromVersion === noVersion ? 'already exists' : 'has changed on disk since it was opened';
    throw new StatusError(409, `${basename(path)} ${cause}.`);
  }
  try {
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, text);
  } catch (error) {
    throw new UserError(
      `${basename(path)} cannot be written, and is as it was. Check the disk's free space and the folder's permissions. (${messageOf(error)})`,
    );
  }
  return versionOf(text);
}

export const writeWorkspaceFile = (root: string, document: WorkspaceDocument, fromVersion: string): string =>
  writeDocumentFile(join(root, workspaceFile), markedShared(document, undefined), fromVersion);

/** Relative to the folder, with forward slashes, sorted. */
export function packageFilesIn(folder: string): string[] {
  const options = { cwd: folder, ignore: ['**/node_modules/**'], followSymbolicLinks: false };
  return globSync(`**/*${packageExtension}`, options).sort(inNaturalOrder);
}

/** The nearest folder at or above the package that has a `millrace.json`, or else the package's own. */
export function workspaceRootOf(packagePath: string): string {
  const own = dirname(resolve(packagePath));
  for (let folder = own; ; folder = dirname(folder)) {
    if (existsSync(join(folder, workspaceFile))) return folder;
    if (folder === dirname(folder)) return own;
  }
}
