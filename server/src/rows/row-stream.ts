import type { Value } from '@millrace/shared/types';
import { formatCsv, parseCsv } from './csv.ts';

export type Row = readonly Value[];

/**
 * Rows of text, in two forms of which a consumer takes one. A producer supplies the form that it has, and the
 * other is derived, so a database that speaks CSV exchanges bytes with the engine and no row passes through JS.
 * Streams that the engine hands out can be consumed again.
 */
export interface RowStream {
  batches(): AsyncIterable<readonly Row[]>;
  /** UTF-8 with LF line ends and no header. NULL is an empty field, and the empty string is `""`. */
  csv(): AsyncIterable<Uint8Array>;
}

export const rowStreamFromBatches = (batches: RowStream['batches']): RowStream => ({
  batches,
  async *csv() {
    for await (const batch of batches()) if (batch.length > 0) yield formatCsv(batch);
  },
});

export const rowStreamFromCsv = (csv: RowStream['csv']): RowStream => ({ csv, batches: () => parseCsv(csv()) });

export const rowStreamOf = (rows: readonly Row[]): RowStream =>
  rowStreamFromBatches(async function* () {
    yield rows;
  });
