import type { TableName } from '@millrace/shared/metadata';
import type { Row } from '../rows/row-stream.ts';
import type { Fate } from './sharing.ts';

/** Runs SQL, with text for its `?` markers, and gives the rows of its first result. */
export type Ask = (sql: string, ...values: string[]) => Promise<readonly Row[]>;

/** Where a session has really landed, however its connection spells the way there. */
export interface Identity {
  /** Equal for two sessions in one database. */
  readonly database: string;
  /** Equal for two sessions there that have the same rights, and find the same table under a name. */
  readonly login: string;
}

/** The run that has a lock. */
export interface Holder {
  /** Absent where it cannot be seen. */
  readonly name?: string;
  /** It is itself waiting for another lock. */
  readonly isStalled: boolean;
}

/**
 * A database server's advisory locks. Only Millrace heeds them, they need no rights, and they end with their session,
 * which must be used for nothing else.
 */
export interface Locking {
  identify(ask: Ask): Promise<Identity>;
  /** The names of the locks that stand for a table, which need not exist yet. */
  namesOf(ask: Ask, table: TableName): Promise<string[]>;
  /** Takes all of the locks without waiting. Or else it takes none, and says which one is in the way. */
  take(ask: Ask, names: readonly string[], holder: string): Promise<(Holder & { lock: string }) | undefined>;
  /** Tells those who find the locks taken whether their holder is stalled. */
  announce(ask: Ask, names: readonly string[], holder: Required<Holder>): Promise<void>;
  release(ask: Ask, names: readonly string[]): Promise<void>;
  /** Makes the statements of the open transaction fail, rather than wait longer for a lock on rows. */
  limitWaits(ask: Ask, seconds: number): Promise<void>;
  /** What `blockersOf` calls this session, and whether its login may see whom it waits for. */
  whoAmI(ask: Ask): Promise<{ readonly id: string; readonly seesBlockers: boolean }>;
  /** The sessions for whose locks another is waiting. */
  blockersOf(ask: Ask, id: string): Promise<string[]>;
  /** Where a transaction can have a snapshot: the tables that the open one has read as they were when it began. */
  readFromSnapshot?(ask: Ask): Promise<TableName[]>;
}

/** A prepared transaction keeps its locks and outlives its session, until some session finishes it by name. */
export interface TwoPhase {
  isOffered(ask: Ask): Promise<boolean>;
  /** The open transaction is going to be prepared, so loads must do nothing that would prevent that. */
  expect(): void;
  /** Stands for the open transaction. */
  reference(ask: Ask): Promise<string>;
  /** Undefined if the transaction was not this server's, or the server no longer knows. */
  outcomeOf(ask: Ask, reference: string): Promise<Fate | undefined>;
  prepareSql(name: string): string;
  finishSql(name: string, fate: Exclude<Fate, 'open'>): string;
  /** The names of those in this database. */
  prepared(ask: Ask): Promise<string[]>;
}

/** Finds out on a new connection how a transaction ended. Undefined if the server cannot say. */
export type Receipt = () => Promise<'committed' | 'aborted' | undefined>;

/** What a driver supplies so that runs stay out of each other's way, and know what they have saved. */
export interface Coordination {
  /** Absent for a database that is a file, which is locked as one. */
  readonly locking?: Locking;
  readonly twoPhase?: TwoPhase;
  /** For the open transaction, in case the reply to its COMMIT is lost. */
  receipt?(): Promise<Receipt>;
}

const stalledMark = ' (waiting)';

/** A holder as one line of text, for a place that keeps no more. */
export const noteOf = ({ name, isStalled }: Required<Holder>): string => name + (isStalled ? stalledMark : '');

export function holderIn(note: string | null | undefined): Holder {
  const isStalled = Boolean(note?.endsWith(stalledMark));
  return { name: (isStalled ? note?.slice(0, -stalledMark.length) : note) || undefined, isStalled };
}
