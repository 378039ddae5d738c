import type { Scratch } from '../disk/scratch.ts';
import type { Row, RowStream } from '../rows/row-stream.ts';

/** A DuckDB database and a temporary folder, which last for one run, preview or inspection. */
export interface Workbench {
  /** The temporary folder. */
  readonly scratch: Scratch;
  run(sql: string): Promise<void>;
  /** Runs a statement while `proof` is pending. If that rejects, the statement is undone, and its reason is thrown. */
  runPending(sql: string, proof: Promise<void>): Promise<void>;
  /** For small results. Every value comes back as DuckDB's text for it. */
  query(sql: string): Promise<Row[]>;
  /** A path that nothing else uses, in the temporary folder. */
  tempFile(extension: string): string;
  /** Takes rows in, and gives a SELECT of them in order, as VARCHAR columns with these names. */
  receive(rows: RowStream, columnNames: readonly string[]): Promise<string>;
  /** Hands out the rows of a SELECT whose columns are all VARCHAR. */
  send(select: string): Promise<RowStream>;
  /** How far the statement under way has got, from 0 to 100, if DuckDB can tell. */
  progress(): number | undefined;
  /** Makes the statement under way throw, and every later one. */
  interrupt(): void;
  /** Another, with tables and files of its own, under the same memory limit. It must be closed before this one is. */
  openSibling(): Promise<Workbench>;
  close(): Promise<void>;
}
