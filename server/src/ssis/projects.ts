import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { groupedBy } from '@millrace/shared/document';
import { globSync } from 'tinyglobby';
import { type Failure, failureOf } from './failure.ts';
import { filesInIspac, type Unzipped } from './ispac.ts';
import { fileOnDisk, hasExtension, type SourceFile, withoutExtension } from './source-file.ts';

/** Packages, with the .conmgr and .params files that they share. */
export interface Project {
  /** Within the output folder. */
  readonly folder: string;
  readonly shared: readonly SourceFile[];
  readonly packages: readonly SourceFile[];
  /** Why it has no files. */
  readonly failure?: Failure;
}

const isShared = (path: string): boolean => hasExtension(path, '.conmgr', '.params');

const projectOf = (folder: string, files: readonly SourceFile[]): Project => ({
  folder,
  shared: files.filter(({ path }) => isShared(path)),
  packages: files.filter(({ path }) => !isShared(path)),
});

const failed = (failure: Failure): Project => ({ ...projectOf('.', []), failure });

async function projectInIspac(ispac: SourceFile, folder: string, unzipped: Unzipped): Promise<Project> {
  try {
    return projectOf(folder, await filesInIspac(ispac, folder, unzipped));
  } catch (error) {
    return failed(failureOf(ispac.source, error));
  }
}

/**
 * Divides a tree of files. A package belongs to the nearest folder at or above it that has project files. An .ispac
 * is a project in a folder of its name, unless it is all that there is.
 */
export async function projectsAmong(files: readonly SourceFile[]): Promise<Project[]> {
  const homes = new Set(['.', ...files.filter(({ path }) => isShared(path)).map(({ path }) => posix.dirname(path))]);
  const homeOf = (path: string): string => (homes.has(path) ? path : homeOf(posix.dirname(path)));
  const loose = files.filter(({ path }) => !hasExtension(path, '.ispac'));
  const byHome = groupedBy(loose, ({ path }) => homeOf(posix.dirname(path)));
  const projects = [...homes].map((home) => projectOf(home, byHome.get(home) ?? []));
  const unzipped = { bytes: 0 };
  for (const ispac of files.filter(({ path }) => hasExtension(path, '.ispac'))) {
    projects.push(await projectInIspac(ispac, files.length === 1 ? '.' : withoutExtension(ispac.path), unzipped));
  }
  return projects.filter(({ shared, packages, failure }) => failure || shared.length + packages.length > 0);
}

/** Visual Studio copies a project's packages into `obj` and `bin` whenever it builds. */
export function withoutBuildOutput<File extends { readonly path: string }>(files: readonly File[]): File[] {
  const folders = new Set(files.map(({ path }) => posix.dirname(path)));
  return files.filter(({ path }) => {
    const above = /^(?:(.*?)\/)?(?:bin|obj)\//i.exec(path);
    return !above || !folders.has(above[1] ?? '.');
  });
}

/** A .dtsx file, with the project files that lie beside it. */
export function projectAround(file: string): Project {
  const folder = dirname(file);
  const isThere = statSync(file, { throwIfNoEntry: false })?.isFile();
  const siblings = isThere ? readdirSync(folder).filter(isShared).sort() : [];
  const shared = siblings.map((name) => fileOnDisk(join(folder, name), name));
  return { folder: '.', shared, packages: [fileOnDisk(file, basename(file))] };
}

/** What a path on the command line stands for. */
export async function projectsAt(path: string): Promise<Project[]> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    const isPackage = !isShared(path) && !hasExtension(path, '.ispac');
    return isPackage ? [projectAround(path)] : projectsAmong([fileOnDisk(path, basename(path))]);
  }
  const options = { cwd: path, caseSensitiveMatch: false, followSymbolicLinks: false, ignore: ['**/node_modules/**'] };
  const files = globSync('**/*.{dtsx,ispac,conmgr,params}', options)
    .sort()
    .map((each) => fileOnDisk(join(path, each), each));
  if (files.length === 0) return [failed({ source: path, error: 'The folder holds no .dtsx or .ispac file.' })];
  return projectsAmong(withoutBuildOutput(files));
}
