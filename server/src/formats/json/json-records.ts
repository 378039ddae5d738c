import { basename } from 'node:path';
import type { JsonSourceLayout } from '@millrace/shared/components/files';
import { TokenType } from '@streamparser/json';
import { UserError } from '../../user-error.ts';
import { emptyFile } from '../table.ts';
import { anyLineEnd, readHead, readText, splitLines } from '../text.ts';
import { type JsonRecord, JsonScanner, type Place } from './json-scanner.ts';

type Batches = AsyncGenerator<JsonRecord[]>;

const badLine = 'The line is not valid JSON, which allows no comment, final comma or NaN.';

const isTopLevel = (place: Place): boolean => place.length === 0;

/** Whether the scanner accepts the text. */
function scans(scanner: JsonScanner, text: string): boolean {
  try {
    scanner.write(text);
    return true;
  } catch {
    return false;
  }
}

/** A bad line is one bad record. */
async function* lineRecords(path: string, encoding: string): Batches {
  let scanner = new JsonScanner(isTopLevel);
  let line = 0;
  for await (const lines of splitLines(readText(path, encoding), anyLineEnd)) {
    yield lines.flatMap((text) => {
      scanner.line = ++line;
      if (scans(scanner, `${text}\n`) && !scanner.isInsideValue) return scanner.takeRecords();
      scanner = new JsonScanner(isTopLevel);
      return [{ members: new Map(), line, raw: text.trimEnd(), fault: badLine }];
    });
  }
}

/** The values at `wanted`, in JSON that may be laid out in any way. Nothing can be read past a mistake in it. */
async function* documentRecords(path: string, encoding: string, wanted: Place): Batches {
  const isWithin = (place: Place): boolean => place.every((key, index) => key === wanted[index]);
  let isFound = wanted.length === 0;
  const scanner = new JsonScanner((place, token) => {
    isFound ||= token === TokenType.LEFT_BRACKET && place.length === wanted.length - 1 && isWithin(place);
    return place.length === wanted.length && isWithin(place);
  });
  for await (const piece of readText(path, encoding)) {
    for (const text of piece.split(/(?<=\n)/)) {
      if (!scans(scanner, text)) {
        throw new UserError(
          `${basename(path)} is not valid JSON on line ${scanner.line}. JSON allows no comment, final comma or NaN. Mend it near ${text.trim().slice(0, 60)}`,
        );
      }
      if (text.endsWith('\n')) scanner.line++;
    }
    yield scanner.takeRecords();
  }
  if (scanner.isInsideValue)
    throw new UserError(`${basename(path)} ends too soon. Check that it was saved completely.`);
  if (!isFound) {
    const name = wanted.slice(0, -1).join('.');
    throw new UserError(`${basename(path)} has no array named ${name}. Change "Records are in".`);
  }
}

function hasRecordOnFirstLine(head: string): boolean {
  const [first = '', ...rest] = head.trim().split(anyLineEnd);
  const scanner = new JsonScanner(isTopLevel);
  return rest.length > 0 && scans(scanner, first) && !scanner.isInsideValue;
}

const isNamedAsLines = (path: string): boolean => /\.(jsonl|ndjson)$/i.test(path);

/** A file says by its own start whether it is an array or JSON Lines, so that is no setting. */
export async function* jsonRecords(path: string, { encoding, recordsPath }: JsonSourceLayout): Batches {
  const head = (await readHead(path, encoding)).trimStart();
  if (head === '' && !isNamedAsLines(path)) throw emptyFile(path);
  if (recordsPath) yield* documentRecords(path, encoding, [...recordsPath.split('.'), null]);
  else if (head.startsWith('[')) yield* documentRecords(path, encoding, [null]);
  else if (isNamedAsLines(path) || hasRecordOnFirstLine(head)) yield* lineRecords(path, encoding);
  else yield* documentRecords(path, encoding, []);
}

/** The first array of objects in a file that is one object, as APIs give: `data.items`. */
export async function suggestRecordsPath(path: string, encoding: string): Promise<string> {
  const head = await readHead(path, encoding);
  if (isNamedAsLines(path) || hasRecordOnFirstLine(head)) return '';
  let found: string | undefined;
  const scanner = new JsonScanner((place, token) => {
    const isInFirstArray = place.length > 0 && place.indexOf(null) === place.length - 1;
    if (token === TokenType.LEFT_BRACE && isInFirstArray) found ??= place.slice(0, -1).join('.');
    return false;
  });
  scans(scanner, head);
  return found ?? '';
}
