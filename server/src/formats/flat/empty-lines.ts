import { createReadStream } from 'node:fs';
import type { PlainShape } from './prove-plain.ts';

const [lf, cr] = [10, 13];

const bytesOf = (path: string): AsyncIterable<Buffer> => createReadStream(path, { highWaterMark: 2 ** 20 });

/** Several times quicker than counting. All of the file's lines end alike, or DuckDB would have refused it. */
async function hasAdjacentLineEnds(path: string): Promise<boolean> {
  let [pair, last]: [string?, Buffer?] = [];
  for await (const bytes of bytesOf(path)) {
    const first = bytes.indexOf(lf);
    pair ??= first < 0 ? '\r\r' : bytes[first - 1] === cr ? '\n\r' : '\n\n';
    if (bytes.includes(pair) || `${last}${bytes.subarray(0, 1)}` === pair) return true;
    last = bytes.subarray(-1);
  }
  return false;
}

/** The empty lines among the records of a UTF-8 file, which DuckDB's reader passes over without a trace. */
export async function countEmptyLines(path: string, shape: Omit<PlainShape, 'forms'>): Promise<number> {
  if (!(await hasAdjacentLineEnds(path))) return 0;
  const [delimiter, quote] = [shape.delimiter.charCodeAt(0), shape.qualifier.charCodeAt(0)];
  let [count, lines, previous] = [0, 0, lf];
  let [isQuoted, mayOpen] = [false, true];
  for await (const bytes of bytesOf(path)) {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (isQuoted) isQuoted = byte !== quote;
      // A qualifier opens a value only at its start, or reopens it where it is doubled.
      else if (byte === quote && mayOpen) isQuoted = true;
      else {
        const endsLine = byte === cr || (byte === lf && previous !== cr);
        if (endsLine && ++lines > shape.skip && (previous === lf || previous === cr)) count++;
        mayOpen = byte === delimiter || byte === lf || byte === cr;
      }
      previous = byte;
    }
  }
  return count;
}
