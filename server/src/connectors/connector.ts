import type { Connection, Properties } from '@millrace/shared/document';
import type { DescribedColumn, Description, Subject, TableName } from '@millrace/shared/metadata';
import type { DataType, TypedValue } from '@millrace/shared/types';
import type { Access } from '../access.ts';
import type { RowStream } from '../rows/row-stream.ts';

export type DatabaseSubject = Exclude<Subject, { kind: 'file' }>;

export interface ReadRequest {
  readonly subject: DatabaseSubject;
  readonly parameters: readonly TypedValue[];
  /** The columns wanted, in order. They are found by name, and failing that by name in another letter case. */
  readonly columns: readonly DescribedColumn[];
  /** Set by previews, which must leave no trace even when the query has side effects. */
  readonly limit?: number;
}

export interface Rejection {
  /** The row's place in the stream, from 0. */
  readonly row: number;
  readonly reason: string;
  /** SSIS's ErrorCode. */
  readonly code: number;
  readonly column?: string;
}

export interface RowsRequest {
  /** One for each value of a row. */
  readonly columns: readonly DescribedColumn[];
  readonly rows: RowStream;
  /** `stop` ends at the first rejected row. `continue` stores every good row, and reports all the others. */
  readonly onRejection: 'stop' | 'continue';
}

export interface LoadRequest extends RowsRequest {
  readonly table: TableName;
  /** The Database Destination's load options: mode, key, keep identity and so on. */
  readonly options: Properties;
}

export interface CommandRequest extends RowsRequest {
  /** Run once for each row, whose values are bound to the `?` markers. */
  readonly sql: string;
}

/** One open connection, used for one thing at a time. Values cross it as canonical text. */
export interface Session {
  listTables(): Promise<(TableName & { readonly isView: boolean })[]>;
  /** Never runs the query or statement. */
  describe(subject: DatabaseSubject): Promise<Description>;
  /** The stream can be consumed once. */
  read(request: ReadRequest): RowStream;
  /** Needs an open transaction. */
  load(request: LoadRequest): Promise<Rejection[]>;
  /** Needs an open transaction. */
  runForEachRow(request: CommandRequest): Promise<Rejection[]>;
  /** Runs a script that returns nothing, such as DDL. */
  execute(sql: string): Promise<void>;
  begin(): Promise<void>;
  commit(): Promise<void>;
  /** Stops the statement under way, on the server too. */
  cancel(): Promise<void>;
  /** Rolls back whatever was not committed. */
  close(): Promise<void>;
}

export interface Connector {
  /** The kind of connection manager that it serves. */
  readonly kind: string;
  /** Throws a `ConnectionError` that names the cause. */
  connect(connection: Connection, access: Access): Promise<Session>;
  /** Undefined when the string is for another kind of database. */
  parseConnectionString(text: string): { settings: Properties; secret?: string } | undefined;
  /** Editable DDL for a table that holds these columns exactly. */
  proposeTable(table: TableName, columns: readonly { name: string; type: DataType }[]): string;
}
