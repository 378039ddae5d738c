import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GeneratedTable } from '@millrace/shared/api';
import { packageExtension } from '@millrace/shared/document';
import { formatTableName, type TableName } from '@millrace/shared/metadata';
import { UserError } from '../user-error.ts';
import { replaceFile } from '../workspace/replace-file.ts';

/** What some file system forbids or hides, and `%` itself, so that no two names become one. */
const unsafe = /[\p{Cc}<>:"/\\|?*%]|^[. ]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))./giu;

/** File systems allow 255 bytes, and an atomic write adds a few to the name. */
const longestName = 240;

export function fileNameOf(table: TableName): string {
  const encode = (character: string): string =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');
  const file = formatTableName(table).replace(unsafe, encode) + packageExtension;
  if (Buffer.byteLength(file) <= longestName) return file;
  throw new UserError("The destination's name is too long for a file. Shorten it.");
}

/** It names the file, so that a copy under another name is the user's own, and is never replaced or removed. */
export const descriptionOf = (file: string): string =>
  `millrace generate wrote ${file}, and will write it again. To keep an edit, rename the file.`;

const isGenerated = (file: string, text: string): boolean => text.includes(JSON.stringify(descriptionOf(file)));

/** The folder that packages go to. They wait on disk until all are sound, so memory does not grow with their number. */
export class OutputFolder {
  readonly #path: string;
  readonly #waiting: string[] = [];
  #stage: string | undefined;

  constructor(path: string) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) throw new UserError(`${path} is a file. Name a folder.`);
    this.#path = path;
  }

  /** Git may have turned the line ends into CRLF, which is no change. */
  compare(file: string, text: string): NonNullable<GeneratedTable['state']> {
    const present = this.#read(file);
    if (present === undefined) return 'new';
    if (present.replaceAll('\r\n', '\n') === text) return 'current';
    if (isGenerated(file, present)) return 'changed';
    throw new UserError(`${file} is already there, and was not generated. Rename it or delete it.`);
  }

  /** Generated packages other than these. */
  staleFiles(wanted: ReadonlySet<string | undefined>): string[] {
    const files = existsSync(this.#path) ? readdirSync(this.#path) : [];
    const others = files.filter((file) => file.endsWith(packageExtension) && !wanted.has(file));
    return others.filter((file) => isGenerated(file, this.#read(file) ?? '')).sort();
  }

  stage(file: string, text: string): void {
    this.#stage ??= mkdtempSync(join(tmpdir(), 'millrace-generate-'));
    writeFileSync(join(this.#stage, file), text);
    this.#waiting.push(file);
  }

  /** Stale files go first, since one may differ from a new one only in letter case. */
  commit(stale: readonly string[]): void {
    mkdirSync(this.#path, { recursive: true });
    for (const file of stale) rmSync(join(this.#path, file));
    for (const file of this.#waiting) {
      replaceFile(join(this.#path, file), readFileSync(join(this.#stage ?? '', file)), { fsync: false });
    }
  }

  close(): void {
    if (this.#stage) rmSync(this.#stage, { recursive: true, force: true });
  }

  #read(file: string): string | undefined {
    const path = join(this.#path, file);
    // A link may lead anywhere, so it is never read or written through.
    const found = lstatSync(path, { throwIfNoEntry: false });
    return found && (found.isFile() ? readFileSync(path, 'utf8') : '');
  }
}
