import type { DescribedColumn } from '@millrace/shared/metadata';
import type { Endpoint } from '@millrace/shared/plan';
import { type RowStream, rowStreamFromBatches } from '../../rows/row-stream.ts';
import type { Slice } from '../compile/slice.ts';
import type { Flow } from '../flow.ts';

const lineFeed = 0x0a;

function countLines(bytes: Uint8Array): number {
  let lines = 0;
  for (let at = bytes.indexOf(lineFeed); at >= 0; at = bytes.indexOf(lineFeed, at + 1)) lines++;
  return lines;
}

/** The same rows, which report their progress and stop on a cancel. In CSV form, a line counts as a row. */
export function watched({ observer, signal }: Flow, rows: RowStream): RowStream {
  async function* watch<Piece>(pieces: AsyncIterable<Piece>, sizeOf: (piece: Piece) => number): AsyncIterable<Piece> {
    let total = 0;
    for await (const piece of pieces) {
      signal.throwIfAborted();
      yield piece;
      total += sizeOf(piece);
      observer.streamed(total);
    }
  }
  return { batches: () => watch(rows.batches(), ({ length }) => length), csv: () => watch(rows.csv(), countLines) };
}

/** Declares a need for these columns, and gives the function that hands out their rows in order. */
export function prepareSending(flow: Flow, input: Slice, ids: readonly string[]): () => Promise<RowStream> {
  const select = input.selectText(ids);
  return async () => {
    const rows = watched(flow, await flow.workbench.send(select));
    if (ids.length > 0) return rows;
    return rowStreamFromBatches(async function* () {
      for await (const batch of rows.batches()) yield batch.map(() => []);
    });
  };
}

/** Declares a need for the rows' origins, and gives the function that says where the row in a place came from. */
export function prepareLocating(flow: Flow, input: Slice): (place: number) => Promise<string | undefined> {
  const places = input.selectPlaces();
  return async (place) => {
    const [[origin] = []] = await flow.workbench.query(`SELECT origin FROM (${places}) WHERE place = ${place}`);
    return origin ? flow.origins.locate(origin, true) : undefined;
  };
}

export const boundFields = ({ fields, bindings }: Endpoint): DescribedColumn[] =>
  bindings.flatMap(({ field }) => fields[field] ?? []);
