import type { Connection } from '@millrace/shared/document';
import type { DescribedColumn, TableName } from '@millrace/shared/metadata';
import type { DataType } from '@millrace/shared/types';
import type { Access } from '../access.ts';
import type { Row, RowStream } from '../rows/row-stream.ts';
import { UserError } from '../user-error.ts';
import type {
  BatchRequest,
  BatchResult,
  DatabaseSubject,
  ListedTable,
  OpenOptions,
  ReadRequest,
  Rejection,
  RowsRequest,
} from './connector.ts';
import type { Coordination } from './coordination.ts';
import type { Sharing } from './sharing.ts';
import type { Quoting } from './sql.ts';

/** SSIS's ErrorCode for each reason why a database turns a row down. */
export const refusalCodes = {
  conversion: -1071607689,
  truncation: -1071607688,
  overflow: -1071607686,
  integrity: -1071607683,
  other: -1071607685,
} as const;

/** A failure that a row caused, so that other rows may well succeed. */
export class RowRefusal extends UserError {
  constructor(
    message: string,
    readonly kind: keyof typeof refusalCodes,
    readonly column?: string,
  ) {
    super(message);
  }

  rejectionOf(row: number): Rejection {
    const { message, kind, column } = this;
    return { row, reason: message, code: refusalCodes[kind], ...(column !== undefined && { column }) };
  }
}

export interface LoadColumn extends DescribedColumn {
  readonly isKey: boolean;
  /** False for an identity column that is only there to be matched on. */
  readonly isStored: boolean;
  /** The type that the package has checked its values against. It is wider than `type` if the table has changed. */
  readonly designedType: DataType;
  /** The SQL that takes the place of NULL. */
  readonly whenNull?: string;
}

/** A load whose options are resolved against the table as it is now. It is an upsert when any column is a key. */
export interface Load {
  readonly table: TableName;
  /** One for each value of a row. */
  readonly columns: readonly LoadColumn[];
  readonly tableLock: boolean;
  readonly checkConstraints: boolean;
  readonly fireTriggers: boolean;
  readonly keepNulls: boolean;
  /** The destination converts as SSIS does, which lets SQL Server round a time to the minute. */
  readonly mayRound: boolean;
  readonly onRejection: RowsRequest['onRejection'];
}

export interface Loader {
  /** Stores the rows as a set. It is called under a savepoint, and again with fewer rows after a refusal. */
  store(rows: readonly Row[]): Promise<void>;
  /** Where the database can take any number of rows in one go, without their passing through JavaScript. */
  readonly storeAll?: (rows: RowStream) => Promise<void>;
  /** Removes the table's rows, where a plain DELETE will not do. */
  readonly empty?: () => Promise<void>;
  /** SQL that orders a column's values, where the database's own order of them would be wrong. */
  readonly comparable?: (sql: string, column: LoadColumn) => string;
  /** For each column whose values it has rounded in storing them, how many. */
  readonly rounded?: ReadonlyMap<string, number>;
  /** Puts back whatever the load set up. */
  finish(): Promise<void>;
}

/** What one kind of database supplies. Batching, savepoints, modes and timeouts are built on it, once for all. */
export interface Driver extends Coordination {
  /** Its statements for transactions, and for the one savepoint that is ever open. */
  readonly control: Readonly<Record<'begin' | 'commit' | 'save' | 'release' | 'undo', string | undefined>>;
  readonly quote: Quoting;
  readonly sharing: Sharing;
  /**
   * A query for the schema, table and first column of each foreign key with an ON DELETE action, from another table
   * to the one whose quoted name is its parameter.
   */
  readonly actingKeysSql: string;
  listTables(): Promise<ListedTable[]>;
  /** Names may be empty or repeated. */
  describe(subject: DatabaseSubject): Promise<DescribedColumn[]>;
  read(request: ReadRequest): RowStream;
  prepareLoad(load: Load): Promise<Loader>;
  prepareCommand(sql: string, markers: readonly DescribedColumn[]): Promise<(row: Row) => Promise<void>>;
  execute(sql: string): Promise<void>;
  runBatch(request: BatchRequest): Promise<BatchResult>;
  /** Throws the database's error if the batch does not parse. Runs nothing, and does not mind a missing table. */
  checkSyntax?(request: BatchRequest): Promise<void>;
  isInTransaction(): Promise<boolean>;
  /** Turns an error of the driver's library into a `RowRefusal`, `ConnectionError` or `UserError`. Others stay as they are. */
  explain(error: unknown): unknown;
  cancel(): Promise<void>;
  close(): Promise<void>;
}

export interface NewColumn {
  readonly name: string;
  readonly type: DataType;
  readonly primaryKey?: boolean;
}

export interface Connector {
  /** The kind of connection manager that it serves. */
  readonly kind: string;
  /** Loads its library only now, since start-up time counts. Throws a `ConnectionError` that names the cause. */
  connect(connection: Connection, access: Access, options: OpenOptions): Promise<Driver>;
  /** Editable DDL for a table that holds these columns exactly. */
  proposeTable(table: TableName, columns: readonly NewColumn[]): string;
}
