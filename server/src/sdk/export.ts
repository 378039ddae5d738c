import { basename, dirname, join, resolve } from 'node:path';
import { refuse } from '@millrace/shared/editing';
import { exportToSsis } from '../ssis/export-package.ts';
import { reachingSameFiles, writeFiles } from '../ssis/output.ts';
import type { OpenedPackage } from '../workspace/index.ts';

/** Returns the export's notes. */
export function exportOpened({ document, environment, scope }: OpenedPackage, file: string): string[] {
  if (!file.endsWith('.dtsx')) refuse('Give exportToSsis a file whose name ends in .dtsx.');
  const folder = dirname(resolve(file));
  const own = reachingSameFiles(document.connections, scope.file ? dirname(scope.file) : scope.root, folder);
  const shared = reachingSameFiles(environment.workspace.connections, scope.root, folder);
  const { files, notes, refusals } = exportToSsis({ ...document, connections: own }, basename(file, '.dtsx'), {
    ...environment,
    workspace: { ...environment.workspace, connections: shared },
  });
  if (refusals.length > 0) refuse(refusals.join('\n'));
  writeFiles(new Map([...files].map(([name, text]) => [join(folder, name), text])), true);
  return notes;
}
