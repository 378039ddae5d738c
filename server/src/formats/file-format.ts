import type { Properties } from '@millrace/shared/document';
import type { DescribedColumn, Description } from '@millrace/shared/metadata';
import type { Preparsed } from '@millrace/shared/plan';
import type { LeftOut } from '@millrace/shared/runs';
import type { Workbench } from '../engine/workbench.ts';
import type { FileRecord } from './records.ts';
import type { FileKind } from './target.ts';

export interface LaidOutFile {
  /** Absolute, and already checked against the allowed folders. */
  readonly path: string;
  readonly layout: Properties;
  /** The snapshot that the package was designed on. */
  readonly fields: readonly DescribedColumn[];
}

export interface FileRequest extends LaidOutFile {
  readonly workbench: Workbench;
}

export interface StageOptions {
  /** The SELECT also has `line`, and may be run again for that. */
  readonly hasLines?: boolean;
  /** The SELECT also has the `preparsed` fields, as `p0`, `p1`… Its rows are kept only if this resolves. */
  readonly proof?: Promise<void>;
}

/** Rows of a file that its layout leaves out. */
export interface Skipped {
  readonly kind: Exclude<LeftOut['kind'], 'dropped'>;
  readonly rows: number;
  /** Those that are worth seeing. A footer has all of its own, with their values in the order of the fields. */
  readonly records?: readonly FileRecord[];
}

export interface FileReadRequest extends FileRequest {
  /** Whether anyone reads the `raw` column. If not, it may be NULL. */
  readonly needsRaw: boolean;
  /** Set by previews. */
  readonly limit?: number;
  /** The fields that the format may parse itself: all of them, or none. */
  readonly preparsed?: readonly Preparsed[];
  /** Left out, a format need not count. */
  readonly onSkipped?: (skipped: Skipped) => void;
  /**
   * Runs a SELECT of the file's records, in order. Its columns are the VARCHARs `f0`, `f1`… (one for each field),
   * `raw` (the record's text) and `fault` (why the record has the wrong shape, or NULL). If it throws, nothing was
   * kept, and it may be called with another SELECT.
   */
  stage(select: string, options?: StageOptions): Promise<void>;
}

export interface FileWriteRequest extends FileRequest {
  /** The file to create. The engine renames it to `path` once the whole flow has succeeded. */
  readonly tempPath: string;
  /** A SELECT of the rows in order: one VARCHAR of canonical text for each field, named `f0`, `f1`… */
  readonly select: string;
  /** Told how many rows have text that was marked, so that a spreadsheet does not run it. */
  readonly onGuarded?: (rows: number) => void;
}

export interface FileFormat {
  /**
   * The file's columns, from its first rows alone, and whatever the layout left open as the description's
   * properties. A column is its field in the snapshot where it has one, and otherwise text if its type is assumed.
   */
  outline(file: LaidOutFile): Promise<Description>;
  read(request: FileReadRequest): Promise<void>;
  /** The line on which a record (counted from 0) starts. Asked only after a failure, so it may be slow. */
  lineOf?(request: FileRequest, record: number): Promise<number>;
  /** What a file that it writes with this layout can be. It replaces no other. */
  kindsWritten(layout: Properties): readonly FileKind[];
  write(request: FileWriteRequest): Promise<void>;
}
