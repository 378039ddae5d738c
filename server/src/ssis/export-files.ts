import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { packageExtension } from '@millrace/shared/document';
import { UserError } from '../user-error.ts';
import { packageFilesIn, refuseFileAsFolder } from '../workspace/document-files.ts';
import type { OpenedPackage } from '../workspace/index.ts';
import { exportToSsis } from './export-package.ts';
import { type Failure, failureOf } from './failure.ts';
import { openPackage } from './open-package.ts';
import { clashesAmong, reachingSameFiles, withSameFiles, writeFiles } from './output.ts';
import { withoutExtension } from './source-file.ts';

interface Job {
  readonly source: string;
  readonly target: string;
}

type ExportOutcome = Failure | { readonly source: string; readonly file: string; readonly notes: readonly string[] };

function jobsAt(path: string, out: string): Job[] {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const files = isFolder ? packageFilesIn(path) : [basename(path)];
  if (files.length === 0) throw new UserError(`There are no packages in ${path}.`);
  return files.map((file) => {
    const name = file.endsWith(packageExtension) ? file.slice(0, -packageExtension.length) : withoutExtension(file);
    return { source: isFolder ? join(path, file) : path, target: join(out, `${name}.dtsx`) };
  });
}

/** The files that a package becomes, by path, with its relative paths leading from there to the same files. */
export function filesFor(
  { document, environment, scope }: OpenedPackage,
  target: string,
): { texts: Map<string, string>; notes: string[]; refusals: string[] } {
  const [folder, { workspace }] = [dirname(target), environment];
  const own = withSameFiles(document, scope.file ? dirname(scope.file) : scope.root, folder);
  const { files, ...words } = exportToSsis(own, basename(target, '.dtsx'), {
    ...environment,
    workspace: { ...workspace, connections: reachingSameFiles(workspace.connections, scope.root, folder) },
  });
  return { texts: new Map([...files].map(([name, text]) => [join(folder, name), text])), ...words };
}

/** `written` has the text of the files that this export has made so far, by path. */
async function exportFile(
  { source, target }: Job,
  overwrite: boolean,
  written: Map<string, string>,
): Promise<ExportOutcome> {
  const { texts, notes, refusals } = filesFor(await openPackage(source), target);
  if (refusals.length > 0) throw new UserError(refusals.join('\n'));
  const [disputed] = [...texts].find(([path, text]) => (written.get(path) ?? text) !== text) ?? [];
  if (disputed) throw new UserError(`Another package needs a different ${disputed}. Export them to separate folders.`);
  writeFiles(texts, overwrite);
  for (const [path, text] of texts) written.set(path, text);
  return { source, file: target, notes };
}

/** Exports all that it can of these packages and folders. */
export async function exportFiles(paths: readonly string[], out: string, overwrite = false): Promise<ExportOutcome[]> {
  refuseFileAsFolder(out);
  const jobs = paths.flatMap((path) => jobsAt(path, out));
  const clashes = clashesAmong(jobs);
  const written = new Map<string, string>();
  const outcomes: ExportOutcome[] = [];
  for (const job of jobs) {
    const { source } = job;
    const clash = clashes.get(source);
    try {
      outcomes.push(clash ? { source, error: clash } : await exportFile(job, overwrite, written));
    } catch (error) {
      outcomes.push(failureOf(source, error));
    }
  }
  return outcomes;
}
