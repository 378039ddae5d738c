import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { FilePreview } from '@millrace/shared/api';
import { fileSubject, flatFileFormat, formatOfFile } from '@millrace/shared/components/files';
import type { Properties } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import { UserError } from '../user-error.ts';
import { wildcard } from './paths.ts';
import { previewFile } from './preview.ts';

const unconfined: Access = { resolvePath: (_, path) => resolve(path), secretOf: () => undefined };

/** A file as a new source would read it, given only these settings. A row that would fail a run is an error. */
export async function inspectFile(path: string, settings: Properties, rows: number): Promise<FilePreview> {
  const { format, layout } = formatOfFile(path) ?? flatFileFormat;
  const foreign = Object.keys(settings).find((name) => !(name in layout.shape));
  if (foreign) {
    const flag = foreign.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new UserError(`--${flag} does not apply to a file such as ${basename(path)}. Leave it out.`);
  }
  if (!wildcard.test(path) && !existsSync(path)) throw new UserError(`There is no file ${path}.`);
  const connection = { name: path, kind: 'file', settings: { path } };
  const preview = await previewFile(connection, fileSubject(format, settings, []), unconfined, rows);
  if (preview.problems[0]) throw new UserError(preview.problems[0].message);
  return preview;
}
