import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { type PackageDocument, parsePackage, serialize } from '@millrace/shared/document';
import { UserError } from '../user-error.ts';
import { readPackageFile } from '../workspace/document-files.ts';
import { Conflict, mergeValues } from './merge-values.ts';

function mergedText(files: readonly string[]): string {
  const [base, ours, theirs] = files.map((file) => {
    const read = readPackageFile(file);
    if ('fault' in read) throw new Conflict('a version that is not a sound package');
    return read.document;
  });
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
