import { readFileSync, statSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { messageOf, UserError } from '../user-error.ts';

/** A file of an SSIS project: on disk, in an .ispac, or sent by a browser. */
export interface SourceFile {
  /** As the user knows it. */
  readonly source: string;
  /** Where it goes within the output folder, with forward slashes. */
  readonly path: string;
  /** Where its relative paths start, if it is on disk. */
  readonly folder?: string;
  /** Throws a `UserError`. */
  read(): Buffer;
}

const fileLimitMegabytes = 64;

export const hasExtension = (path: string, ...extensions: string[]): boolean =>
  extensions.includes(extname(path).toLowerCase());

export const withoutExtension = (path: string): string => path.slice(0, path.length - extname(path).length);

/** A name from a browser or an archive, as one that stays in its folder, is not hidden, and suits every system. */
export const safeName = (name: string): string => name.replace(/^\.|[\p{Cc}<>:"/\\|?*]/gu, '_');

function readLimited(source: string): Buffer {
  try {
    if (statSync(source).size <= fileLimitMegabytes * 2 ** 20) return readFileSync(source);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new UserError(isMissing ? 'There is no such file or folder.' : `It cannot be read. (${messageOf(error)})`);
  }
  throw new UserError(`It is larger than ${fileLimitMegabytes} MB, the most that Millrace imports. Split it up.`);
}

export const fileOnDisk = (source: string, path: string): SourceFile => ({
  source,
  path,
  folder: dirname(resolve(source)),
  read: () => readLimited(source),
});

export function textOf(file: SourceFile): string {
  const bytes = file.read();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UserError('It is not UTF-8 text, as SSIS saves it. If it is UTF-16 or ANSI, save it as UTF-8.');
  }
}
