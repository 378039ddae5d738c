import { dirname, join, relative, resolve, sep } from 'node:path';
import { analyze, createEnvironment } from '@millrace/shared/analysis';
import type { Imported } from '@millrace/shared/api';
import { placeholder } from '@millrace/shared/components';
import { dataFlowIds, packageExtension, serialize } from '@millrace/shared/document';
import {
  refuseFileAsFolder,
  requireWorkspaceFile,
  workspaceFile,
  workspaceRootOf,
} from '../workspace/document-files.ts';
import { failureOf } from './failure.ts';
import { clashesAmong, reachingSameFiles, writeFiles } from './output.ts';
import type { Project } from './projects.ts';
import { readPackage, readShared, type Shared } from './read-project.ts';
import { importReport } from './report.ts';
import { share } from './share.ts';
import { type SourceFile, withoutExtension } from './source-file.ts';

interface Destination {
  readonly overwrite: boolean;
  /** The real form of a path within the output folder. */
  resolve(path: string): string;
  /** How the user knows a real path. */
  show(path: string): string;
  /** The workspace that takes every project. Without one, each of several projects becomes a workspace. */
  readonly root?: string;
}

const targetOf = ({ path }: SourceFile): string => withoutExtension(path) + packageExtension;

function importFile(file: SourceFile, destination: Destination): Imported {
  const target = destination.resolve(targetOf(file));
  const root = destination.root ?? workspaceRootOf(target);
  const { document: workspace } = requireWorkspaceFile(root);
  const { document: read } = readPackage(file, workspace);
  const document = { ...read, connections: reachingSameFiles(read.connections, file.folder, dirname(target)) };
  const analysis = analyze(document, createEnvironment({ workspace }));
  writeFiles(new Map([[target, serialize(document)]]), destination.overwrite, destination.show);

  const dataFlows = dataFlowIds(document).map((id) => {
    const { name = '', components = {} } = document.tasks[id] ?? {};
    const unsupported = Object.values(components).filter(({ kind }) => kind === placeholder.kind);
    return { name, unsupported: unsupported.map((component) => component.name) };
  });
  const report = importReport(document, workspace, analysis, { root });
  return { source: file.source, file: destination.show(target), dataFlows, report };
}

const isEmpty = ({ connections, parameters }: Shared): boolean =>
  Object.keys({ ...connections, ...parameters }).length === 0;

/** Imports all that it can. The answer has an entry for each package, and for each other file that could not be read. */
export function importProjects(projects: readonly Project[], destination: Destination): Imported[] {
  const read = projects.map((project) => ({ ...project, contents: readShared(project) }));
  const sharing = read.filter(({ contents }) => !isEmpty(contents));
  const homes = new Set(sharing.map(({ folder }) => folder));
  const rootFor = (folder: string): string =>
    destination.root ??
    (homes.size > 1 ? destination.resolve(folder) : workspaceRootOf(destination.resolve(workspaceFile)));
  const files = read.flatMap(({ packages }) => packages);
  const clashes = clashesAmong(files.map((file) => ({ source: file.source, target: targetOf(file) })));

  // Every workspace is written first, since a package takes the one that is nearest to it.
  const refusals = new Map<Project, unknown>();
  const written = new Set<string>();
  for (const project of sharing) {
    const { contents, shared, folder } = project;
    try {
      const root = rootFor(folder);
      const connections = reachingSameFiles(contents.connections, shared[0]?.folder, root);
      // One project of an import never overwrites another.
      share(root, { ...contents, connections }, destination.overwrite && !written.has(root));
      written.add(root);
    } catch (error) {
      refusals.set(project, error);
    }
  }

  return read.flatMap((project) => {
    const { packages, shared, contents } = project;
    const refusal = refusals.get(project);
    const entries = (refusal && packages.length === 0 ? shared : packages).map((file) => {
      const clash = clashes.get(file.source);
      if (refusal) return failureOf(file.source, refusal);
      if (clash) return { source: file.source, error: clash };
      try {
        return importFile(file, destination);
      } catch (error) {
        return failureOf(file.source, error);
      }
    });
    return [...contents.failures, ...entries];
  });
}

/** A folder that the command line names. */
export function folderDestination(out: string, overwrite: boolean): Destination {
  refuseFileAsFolder(out);
  return {
    overwrite,
    resolve: (path) => resolve(out, path),
    show: (path) => join(out, relative(out, path)).split(sep).join('/'),
  };
}
