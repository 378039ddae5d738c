import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { analyze, createEnvironment } from '@millrace/shared/analysis';
import type { Clash, ClashChoice, Imported } from '@millrace/shared/api';
import { placeholder } from '@millrace/shared/components';
import { dataFlowIds, packageExtension, serialize } from '@millrace/shared/document';
import { UserError } from '../user-error.ts';
import {
  refuseFileAsFolder,
  requireWorkspaceFile,
  workspaceFile,
  workspaceRootOf,
} from '../workspace/document-files.ts';
import { failureOf } from './failure.ts';
import { callingCopies, pathBeside } from './keep-both.ts';
import { clashesAmong, reachingSameFiles, withSameFiles, writeFiles } from './output.ts';
import type { Project } from './projects.ts';
import { readPackage, readShared, readSiblings, type Shared, type Siblings } from './read-project.ts';
import { importReport } from './report.ts';
import { type Aliases, asProjectKnowsIt, share, withParameterNames } from './share.ts';
import { type SourceFile, withoutExtension } from './source-file.ts';

interface Destination {
  /** What is to be done about something that is in the way. With no choice, the import stops at it. */
  choose(clash: Clash, isFromThisImport: boolean): ClashChoice | undefined;
  /** The real form of a path within the output folder. */
  resolve(path: string): string;
  /** How the user knows a real path. */
  show(path: string): string;
  /** The workspace that takes every project. Without one, each of several projects becomes a workspace. */
  readonly root?: string;
}

const noAliases: Aliases = { connections: new Map(), parameters: new Map() };

const targetOf = ({ path }: SourceFile): string => withoutExtension(path) + packageExtension;

/** Where a package would go, and the clash if a file is there. A path that is refused is reported with its package. */
function clashOf(file: SourceFile, destination: Destination): { target: string; clash: Clash } | undefined {
  try {
    const target = destination.resolve(targetOf(file));
    return existsSync(target) ? { target, clash: { kind: 'package', name: destination.show(target) } } : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** By its usual path: where each package goes that is to be kept beside its namesake. */
function copiesAmong(files: readonly SourceFile[], destination: Destination): Map<string, string> {
  const copies = new Map<string, string>();
  const names = new Set(files.map((file) => basename(targetOf(file))));
  for (const { target, clash } of files.flatMap((file) => clashOf(file, destination) ?? [])) {
    if (destination.choose(clash, false) === 'keepBoth') copies.set(target, pathBeside(target, names));
  }
  return copies;
}

function importFile(
  file: SourceFile,
  destination: Destination,
  aliases: Aliases,
  copies: ReadonlyMap<string, string>,
  siblings: Siblings,
): Imported {
  const usual = destination.resolve(targetOf(file));
  const target = copies.get(usual) ?? usual;
  const { clash } = clashOf(file, destination) ?? {};
  const choice = clash && destination.choose(clash, false);
  if (choice === 'keepMine') return { source: file.source, error: `${clash?.name} was left as it is.` };
  const root = destination.root ?? workspaceRootOf(target);
  const { document: workspace } = requireWorkspaceFile(root);
  const { document: read } = readPackage(file, asProjectKnowsIt(workspace, aliases), siblings);
  const aliased = withParameterNames(read, workspace.parameters, aliases.parameters);
  // A package that is there already, and that the user was not asked about, goes on calling what it did.
  const named = clash && !choice ? aliased : callingCopies(aliased, target, copies);
  const document = withSameFiles(named, file.folder, dirname(target));
  const analysis = analyze(document, createEnvironment({ workspace }));
  writeFiles(new Map([[target, serialize(document)]]), choice === 'replace', destination.show);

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
  const aliases = new Map<Project, Aliases>();
  const brought = new Set<string>();
  for (const project of sharing) {
    const { contents, shared, folder } = project;
    try {
      const root = rootFor(folder);
      const keyOf = ({ kind, name }: Clash): string => JSON.stringify([root, kind, name]);
      const connections = reachingSameFiles(contents.connections, shared[0]?.folder, root);
      aliases.set(
        project,
        share(root, { ...contents, connections }, (clash) => destination.choose(clash, brought.has(keyOf(clash)))),
      );
      for (const { name } of Object.values(connections)) brought.add(keyOf({ kind: 'connection', name }));
      for (const { name } of Object.values(contents.parameters)) brought.add(keyOf({ kind: 'parameter', name }));
    } catch (error) {
      refusals.set(project, error);
    }
  }

  const copies = copiesAmong(files, destination);
  function outcomeOf(file: SourceFile, project: Project, siblings: Siblings): Imported {
    const clash = clashes.get(file.source);
    try {
      if (refusals.has(project)) throw refusals.get(project);
      if (clash) return { source: file.source, error: clash };
      return importFile(file, destination, aliases.get(project) ?? noAliases, copies, siblings);
    } catch (error) {
      const failure = failureOf(file.source, error);
      // The package is named along with its project's items, so that the user is asked only once.
      const own = failure.wouldOverwrite && clashOf(file, destination)?.clash;
      return own ? { ...failure, clashes: [...(failure.clashes ?? []), own] } : failure;
    }
  }

  return read.flatMap((project) => {
    const { packages, shared, contents } = project;
    const reported = refusals.has(project) && packages.length === 0 ? shared : packages;
    const siblings = readSiblings(project, contents);
    return [...contents.failures, ...reported.map((file) => outcomeOf(file, project, siblings))];
  });
}

/** A folder that the command line names. */
export function folderDestination(out: string, overwrite: boolean): Destination {
  refuseFileAsFolder(out);
  return {
    // One project of an import never overwrites another.
    choose: (_, isFromThisImport) => (overwrite && !isFromThisImport ? 'replace' : undefined),
    resolve: (path) => resolve(out, path),
    show: (path) => join(out, relative(out, path)).split(sep).join('/'),
  };
}
