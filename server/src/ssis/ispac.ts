import { posix } from 'node:path';
import { unescape as decodeName } from 'node:querystring';
import { buffer } from 'node:stream/consumers';
import { fromBufferPromise } from 'yauzl';
import { messageOf, UserError } from '../user-error.ts';
import { hasExtension, type SourceFile, safeName } from './source-file.ts';

const unzippedLimitMegabytes = 1024;

/** The bytes that the archives of one import have been unzipped to so far, since all stay in memory together. */
export interface Unzipped {
  bytes: number;
}

async function unzip(archive: Buffer, unzipped: Unzipped): Promise<Map<string, Buffer>> {
  const zip = await fromBufferPromise(archive, { lazyEntries: true });
  const contents = new Map<string, Buffer>();
  for await (const entry of zip.eachEntry()) {
    if (!hasExtension(entry.fileName, '.dtsx', '.conmgr', '.params')) continue;
    // The stream fails if it gives more than this claims.
    if (unzipped.bytes + entry.uncompressedSize > unzippedLimitMegabytes * 2 ** 20) {
      throw new UserError(
        `Unzipped, it makes the import larger than ${unzippedLimitMegabytes} MB, the most that Millrace takes at once. Import it alone, or the project's folder instead.`,
      );
    }
    unzipped.bytes += entry.uncompressedSize;
    if (contents.has(entry.fileName)) throw new Error(`it holds ${entry.fileName} twice`);
    contents.set(entry.fileName, await buffer(await zip.openReadStreamPromise(entry)));
  }
  return contents;
}

/** The packages and project files of a deployed project, as files that go into a folder. */
export async function filesInIspac(ispac: SourceFile, folder: string, unzipped: Unzipped): Promise<SourceFile[]> {
  const contents = await unzip(ispac.read(), unzipped).catch((error: unknown) => {
    if (error instanceof UserError) throw error;
    throw new UserError(`It is not a complete .ispac file. Build the project again. (${messageOf(error)})`);
  });
  if (![...contents.keys()].some((name) => hasExtension(name, '.dtsx'))) throw new UserError('It holds no packages.');
  return [...contents].map(([stored, bytes]) => {
    const name = safeName(decodeName(stored));
    return { source: `${ispac.source}/${name}`, path: posix.join(folder, name), read: () => bytes };
  });
}
