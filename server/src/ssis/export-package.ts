import type { Environment } from '@millrace/shared/analysis';
import type { PackageDocument } from '@millrace/shared/document';
import { exportPackage } from '@millrace/shared/dtsx';
import { prepareForSsis } from '@millrace/shared/dtsx/demands';
import { safeName } from './source-file.ts';

interface Exported {
  /** Text by file name: the .dtsx, and then the project files that it needs beside it. Empty after a refusal. */
  readonly files: ReadonlyMap<string, string>;
  /** What was added for SSIS, and what it will do differently. */
  readonly notes: string[];
  /** What SSIS cannot express. */
  readonly refusals: string[];
}

export function exportToSsis(original: PackageDocument, name: string, environment: Environment): Exported {
  const { document, notes } = prepareForSsis(original, environment);
  const exported = exportPackage(document, { name, environment });
  if ('refusals' in exported)
    return { files: new Map(), notes: [], refusals: exported.refusals.map(({ message }) => message) };
  const files = [{ name: `${name}.dtsx`, text: exported.text }, ...exported.projectFiles];
  return {
    files: new Map(files.map((file) => [safeName(file.name), file.text])),
    notes: [...notes, ...exported.notes.map(({ message }) => message)],
    refusals: [],
  };
}
