import { createWriteStream } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Connection } from '@millrace/shared/document';
import { ownFile } from '@millrace/shared/metadata';
import type { Access } from '../../access.ts';
import { Scratch } from '../../disk/scratch.ts';
import { UserError } from '../../user-error.ts';
import { expandPattern } from '../paths.ts';
import { readText, splitLines } from '../text.ts';
import { type FlatLayout, rowEndOf } from './layout.ts';

type Extent = Pick<FlatLayout, 'encoding' | 'rowDelimiter'> & { readonly lastRow: number };

async function* firstLines(path: string, extent: Extent): AsyncIterable<string> {
  let left = extent.lastRow;
  for await (const lines of splitLines(readText(path, extent.encoding), rowEndOf(extent))) {
    yield lines.slice(0, left).join('');
    left -= lines.length;
    if (left <= 0) return;
  }
}

/** Lends a UTF-8 copy of the start of a file, under the file's name, with an access that reaches it. */
export async function withFirstLines<Result>(
  file: Connection,
  access: Access,
  extent: Extent,
  use: (copy: Connection, access: Access) => Promise<Result>,
): Promise<Result> {
  const [path = '', another] = await expandPattern(file, access);
  if (another) throw new UserError(`Last row applies to one file, and ${file.name} matches several. Name one.`);
  const scratch = await Scratch.create();
  try {
    const copyPath = join(scratch.folder, basename(path));
    await pipeline(firstLines(path, extent), createWriteStream(copyPath));
    const copy = ownFile(copyPath, file.name);
    const resolvePath: Access['resolvePath'] = (connection, given) =>
      connection === copy ? copyPath : access.resolvePath(connection, given);
    return await use(copy, { ...access, resolvePath });
  } finally {
    await scratch.remove();
  }
}
