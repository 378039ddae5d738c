import { rowColumnsOf } from '@millrace/shared/components/script';
import type { ScriptPort, ScriptShape } from '@millrace/shared/plan';
import type { Value } from '@millrace/shared/types';
import type { Row, RowStream } from '../../rows/row-stream.ts';
import type { BatchReply, Cell } from './protocol.ts';

const [mostRows, mostCharacters] = [2048, 500_000];

export interface Batch {
  readonly rows: readonly Row[];
  /** The first row's place in the input. */
  readonly first: number;
  /** The number of rows, and then their values end to end. */
  readonly json: string;
}

export const textOfCell = (cell: Cell): Value => (typeof cell === 'number' ? String(cell) : cell);

/** Cuts the input into batches that are small next to a script's memory, however wide the rows are. */
export async function* batchesOf(input: RowStream, width: number): AsyncIterable<Batch> {
  let first = 0;
  for await (const arrived of input.batches()) {
    let [start, characters] = [0, 0];
    let cells: Cell[] = [0];
    for (const [at, row] of arrived.entries()) {
      for (let column = 0; column < width; column++) {
        const value = row[column] ?? null;
        cells.push(value);
        characters += 8 + (value?.length ?? 0);
      }
      const count = at + 1 - start;
      if (count < mostRows && characters < mostCharacters && at + 1 < arrived.length) continue;
      cells[0] = count;
      yield { rows: arrived.slice(start, at + 1), first, json: JSON.stringify(cells) };
      [first, start, characters, cells] = [first + count, at + 1, 0, [0]];
    }
  }
}

/** The rows that a batch gives a synchronous output, in the form of `ScriptRequest.emit`. */
export function synchronousRows(shape: ScriptShape, port: ScriptPort, batch: Batch, reply: BatchReply): Row[] {
  const writable = rowColumnsOf(shape).filter((column) => column.writable);
  const columns = [...shape.inputColumns.filter((column) => column.writable), ...port.columns].map((column) => ({
    slot: writable.indexOf(column),
    inputIndex: shape.inputColumns.indexOf(column),
  }));
  const taken = port.exclusionGroup === 0 ? batch.rows.keys() : (reply.directed[shape.outputs.indexOf(port)] ?? []);
  return Array.from(taken, (index) => {
    const row: Value[] = [String(batch.first + index)];
    for (const { slot, inputIndex } of columns) {
      const cell = reply.written[index * writable.length + slot] ?? null;
      if (cell !== false) row.push(textOfCell(cell));
      else row.push(inputIndex < 0 ? null : (batch.rows[index]?.[inputIndex] ?? null));
    }
    return row;
  });
}
