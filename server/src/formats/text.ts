import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { TextDecoder } from 'node:util';
import { UserError } from '../user-error.ts';

export const anyLineEnd = /\r\n|\n|\r/g;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const unknownEncoding = (encoding: string): UserError =>
  new UserError(`"${encoding}" is not a known encoding. Set Encoding to one such as utf-8 or windows-1252.`);

/** By extension: what to do with a file that no encoding makes text. */
const binaryAdvice: readonly [RegExp, string][] = [
  [/\.xls[xm]$/i, 'Read it with an Excel Source.'],
  [/\.(xlsb?|ods|numbers)$/i, 'Save it as .xlsx, and read that with an Excel Source.'],
  [/\.(parquet|pq)$/i, 'Read it with a Parquet Source.'],
  [/\.(db|sqlite3?)$/i, 'If it is a SQLite database, read it with a Database Source.'],
  [/\.(zip|gz|bz2|zst|7z)$/i, 'Unpack it first.'],
];

export function wrongEncoding(path: string, encoding: string): UserError {
  const advice =
    binaryAdvice.find(([extension]) => extension.test(path))?.[1] ??
    'Set Encoding to the one that it was saved in, such as windows-1252 or utf-16le.';
  return new UserError(`${basename(path)} is not ${encoding} text. ${advice}`);
}

/** The OEM code pages of DOS and the Windows console, which TextDecoder lacks. Any bytes fit them. */
const oemCodePage = /^(cp|ibm)(437|737|775|85[0257]|86[0-5])$/i;

async function decoderOf(encoding: string): Promise<Pick<TextDecoder, 'decode'>> {
  if (oemCodePage.test(encoding)) {
    const { default: iconv } = await import('iconv-lite');
    return { decode: (bytes?: Buffer) => (bytes ? iconv.decode(bytes, encoding) : '') };
  }
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw unknownEncoding(encoding);
  }
}

export const isUtf8 = (encoding: string): boolean => /^utf-?8$/i.test(encoding);

/** A file's text in pieces, without its byte-order mark. */
export async function* readText(path: string, encoding: string): AsyncGenerator<string> {
  const decoder = await decoderOf(encoding);
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw wrongEncoding(path, encoding);
    }
  };
  for await (const bytes of createReadStream(path)) yield decode(bytes);
  yield decode();
}

/** The first piece of a file's text. */
export async function readHead(path: string, encoding: string): Promise<string> {
  for await (const text of readText(path, encoding)) return text;
  return '';
}

/** Divides text at a global pattern. Each line keeps its ending. */
export async function* splitLines(pieces: AsyncIterable<string>, lineEnd: RegExp): AsyncGenerator<string[]> {
  let rest = '';
  for await (const piece of pieces) {
    const text = rest + piece;
    const lines: string[] = [];
    let start = 0;
    for (const match of text.matchAll(lineEnd)) {
      const end = match.index + match[0].length;
      // A CR at the very end may be half of a CRLF.
      if (end === text.length) break;
      lines.push(text.slice(start, end));
      start = end;
    }
    rest = text.slice(start);
    yield lines;
  }
  if (rest !== '') yield [rest];
}
