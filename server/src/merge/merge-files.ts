import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { type PackageDocument, parsePackage, serialize } from '@millrace/shared/document';
import { isOutOfDate } from '@millrace/shared/dtsx/reread';
import { UserError } from '../user-error.ts';
import { readPackageFile, readSavedPackage } from '../workspace/document-files.ts';
import { Conflict, mergeValues } from './merge-values.ts';

function savedPackage(file: string): PackageDocument {
  const read = readSavedPackage(file);
  if ('fault' in read) throw new Conflict('a version that is not a sound package');
  return read.document;
}

/**
 * If a side has read an earlier import again, so do the others, so that what it gained is no change of its own. Git
 * does not say where the package lies, so the workspace at hand may be another. If that shows, all stay as saved.
 */
function versionsIn(files: readonly string[]): PackageDocument[] {
  const saved = files.map(savedPackage);
  if (saved.every(isOutOfDate)) return saved;
  const opened = saved.map((document, index) => {
    const read = readPackageFile(files[index] ?? '');
    return 'fault' in read ? document : read.document;
  });
  const countOf = (all: PackageDocument[]): number => all.flatMap(({ connections }) => Object.keys(connections)).length;
  return countOf(opened) === countOf(saved) ? opened : saved;
}

function mergedText(files: readonly string[]): string {
  const [base, ours, theirs] = versionsIn(files);
  const text = serialize(mergeValues(base, ours, theirs) as PackageDocument);
  if ('fault' in parsePackage(text)) throw new Conflict('changes that do not fit together');
  return text;
}

/** As git asks of a merge driver, the result replaces `ours`. After a conflict it is git's own merge of the lines. */
export function mergeFiles(base: string, ours: string, theirs: string): void {
  try {
    writeFileSync(ours, mergedText([base, ours, theirs]));
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    const labels = ['ours', 'base', 'theirs'].flatMap((label) => ['-L', label]);
    const { status } = spawnSync('git', ['merge-file', ...labels, '--', ours, base, theirs], { stdio: 'inherit' });
    if (status !== 0) throw new UserError(`The two sides conflict, over ${error.message}. Resolve it in the file.`);
  }
}
