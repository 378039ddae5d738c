import type { Value } from '@millrace/shared/types';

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
