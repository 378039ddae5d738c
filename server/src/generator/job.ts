import type { TableEntry } from '@millrace/shared/api';
import type { Connection, Id, WorkspaceDocument } from '@millrace/shared/document';
import type { Access } from '../access.ts';

export interface Endpoint {
  readonly connection: Connection;
  /** Set for one of the workspace's connections, to which the packages then refer. Otherwise each holds a copy. */
  readonly sharedId?: Id;
  readonly access: Access;
}

export interface Job {
  readonly source: Endpoint;
  readonly destination: Endpoint;
  readonly entries: readonly TableEntry[];
  /** Absolute. It need not exist. */
  readonly folder: string;
  readonly workspace: WorkspaceDocument;
  /** Otherwise a missing destination table is a fault. */
  readonly createTables?: boolean;
}

/** What is wrong with one table, and what is only doubtful. */
export interface Findings {
  readonly faults: string[];
  readonly warnings: string[];
}
