import { refuse } from '@millrace/shared/editing';
import { filesFor } from '../ssis/export-files.ts';
import { writeFiles } from '../ssis/output.ts';
import type { OpenedPackage } from '../workspace/index.ts';

/** Returns the export's notes. */
export function exportOpened(opened: OpenedPackage, file: string): string[] {
  if (!file.endsWith('.dtsx')) refuse('Give exportToSsis a file whose name ends in .dtsx.');
  const { texts, notes, refusals } = filesFor(opened, file);
  if (refusals.length > 0) refuse(refusals.join('\n'));
  writeFiles(texts, true);
  return notes;
}
