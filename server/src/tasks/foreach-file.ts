import { statSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { foreachFile } from '@millrace/shared/tasks';
import { counted } from '@millrace/shared/wording';
import { confinedMatch, matchesOf } from '../formats/paths.ts';
import { asText } from '../runs/evaluator.ts';
import { UserError } from '../user-error.ts';
import { defineRunner } from './context.ts';
import { resolveOwnPath } from './paths.ts';

const forms = {
  fullPath: (path: string): string => path,
  nameAndExtension: (path: string): string => basename(path),
  name: (path: string): string => parse(path).name,
};

/** The files are listed once, before the first turn, so those that the loop itself writes are not among them. */
export const foreachFileRunner = defineRunner(foreachFile, async (context) => {
  const { id, evaluator, journal, task } = context;
  const { folder, files, recurse, retrieve, variables } = context.properties;
  const real = resolveOwnPath(context, folder);
  if (!statSync(real, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`There is no folder ${folder}.`);
  if (/[\\/]/.test(files))
    throw new UserError(`${files} names a folder. Put that in Folder, and leave a pattern such as *.csv.`);
  // As on Windows, *.* takes files without an extension too.
  const pattern = files.trim().replace(/^(\*\.\*)?$/, '*');
  const paths = (await matchesOf(real, recurse ? `**/${pattern}` : pattern)).map((match) => join(real, match));
  for (const path of paths) confinedMatch(files, () => resolveOwnPath(context, path));
  if (paths.length === 0) journal.warn({ message: `${task.name}: No file in ${folder} matches ${files}.`, taskId: id });
  for (const [index, path] of paths.entries()) {
    for (const name of variables) await evaluator.write(name, id, asText(forms[retrieve](path)));
    if (!(await context.runChildren())) return `Stopped at ${basename(path)}, file ${index + 1} of ${paths.length}`;
  }
  return counted(paths.length, 'file');
});
