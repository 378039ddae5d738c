import type { Properties } from '@millrace/shared/document';
import type { DescribedColumn, Description } from '@millrace/shared/metadata';
import type { Workbench } from '../engine/workbench.ts';

export interface FileRequest {
  /** Absolute, and already checked against the allowed folders. */
  readonly path: string;
  readonly layout: Properties;
  readonly workbench: Workbench;
}

export interface FileReadRequest extends FileRequest {
  /** The snapshot that the package was designed on. */
  readonly fields: readonly DescribedColumn[];
  /** Whether anyone reads the `raw` column. If not, it may be NULL. */
  readonly needsRaw: boolean;
  /** Set by previews. */
  readonly limit?: number;
  /**
   * Runs a SELECT of the file's records, in order. Its columns are the VARCHARs `f0`, `f1`… (one for each field),
   * `raw` (the record's text) and `fault` (why the record has the wrong shape, or NULL), and the BIGINT `line`
   * (NULL where unknown). If it throws, nothing was kept, and it may be called again with another SELECT.
   */
  stage(select: string): Promise<void>;
}

export interface FileWriteRequest extends FileRequest {
  /** The file to create. The engine renames it to `path` once the whole flow has succeeded. */
  readonly tempPath: string;
  readonly fields: readonly DescribedColumn[];
  /** A SELECT of the rows in order: one VARCHAR of canonical text for each field, named `f0`, `f1`… */
  readonly select: string;
}

export interface FileFormat {
  readonly format: string;
  /** Works out whatever the layout leaves open, and returns that as the description's properties. */
  describe(request: FileRequest): Promise<Description>;
  read(request: FileReadRequest): Promise<void>;
  /** The line on which a record (counted from 0) starts. Asked only after a failure, so it may be slow. */
  lineOf?(request: FileRequest & { fields: readonly DescribedColumn[] }, record: number): Promise<number>;
  write(request: FileWriteRequest): Promise<void>;
}
