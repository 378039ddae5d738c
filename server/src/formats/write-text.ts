import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { quoteText } from '../engine/sql.ts';
import { messageOf, UserError } from '../user-error.ts';
import type { FileWriteRequest } from './file-format.ts';

const refusalMark = 'Refused: ';

/** SQL that stops the write, with a message around the start of the offending value. */
export const refusal = (before: string, value: string, after: string): string =>
  `error(concat(${quoteText(`${refusalMark}${before} "`)}, left(${value}, 60), ${quoteText(`"${after}`)}))`;

function explainRefusal(error: unknown): never {
  const [, refused] = messageOf(error).split(refusalMark);
  throw refused ? new UserError(refused) : error;
}

/** Has DuckDB write the file. The SELECT may hold a `refusal`. */
export const copyToFile = ({ workbench, tempPath }: FileWriteRequest, select: string, options: string): Promise<void> =>
  workbench.run(`COPY (${select}\n) TO ${quoteText(tempPath)} (${options}, USE_TMP_FILE false)`).catch(explainRefusal);

/** The values of a SELECT of one column, in batches. It may hold a `refusal`. */
export async function* linesOf({ workbench }: FileWriteRequest, select: string): AsyncGenerator<string[]> {
  const rows = await workbench.send(select).catch(explainRefusal);
  for await (const batch of rows.batches()) yield batch.map(([line]) => line ?? '');
}

/** 0 if there is no such file. */
export const sizeOf = (path: string): Promise<number> =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

export async function tailOf(path: string, length: number): Promise<Buffer> {
  const start = Math.max(0, (await sizeOf(path)) - length);
  return Buffer.concat(await createReadStream(path, { start }).toArray());
}

/** When appending, the new file starts as a copy of the old one, which a failed run therefore leaves alone. */
export async function writeText(
  { path, tempPath }: FileWriteRequest,
  appends: boolean,
  content: AsyncIterable<Uint8Array | string>,
): Promise<void> {
  await pipeline(async function* () {
    if (appends) yield* createReadStream(path);
    yield* content;
  }, createWriteStream(tempPath));
}
