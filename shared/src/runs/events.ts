import type { Id, Json } from '../document/index.ts';
import type { Value } from '../types/index.ts';
import type { LeftOut } from './left-out.ts';
import type { Place } from './places.ts';
import type { Message, Run, RunIdentity } from './record.ts';

export type Outcome = 'success' | 'failure' | 'completion';

export interface ResultTable {
  readonly names: readonly string[];
  readonly rows: readonly (readonly Value[])[];
}

/** What a variable of the type Object can hold. `later` has the other results, where the SQL gave several. */
export type ObjectValue =
  | (ResultTable & { readonly kind: 'resultSet'; readonly later?: readonly ResultTable[] })
  | { readonly kind: 'json'; readonly json: Json };

export interface Assignment {
  /** How many calls lie above the package that has the variable. */
  readonly depth: number;
  readonly id: Id;
  readonly value: Value | ObjectValue;
}

/** How far a run got at one place, and at those within it. */
export interface Checkpoint {
  /** Present once it need never run again. */
  readonly done?: {
    readonly outcome: Outcome;
    /** The last value that it gave to each variable. */
    readonly assigned: readonly Assignment[];
  };
  /** Whether the expression of each constraint that leaves it held, by the expression's text. */
  readonly answers?: Readonly<Record<string, boolean>>;
  /** Why it can be neither passed over nor repeated without a word from the user. */
  readonly doubt?: { readonly name: string; readonly turn?: string; readonly reason: string };
  readonly remembered?: Json;
  /** For a package: the fingerprints of the tasks whose work is kept, by id. */
  readonly finished?: Readonly<Record<Id, Fingerprint>>;
  /** By step, as JSON. */
  readonly within?: Readonly<Record<string, Checkpoint>>;
}

/** Differs if a task, or anything that decides what it does, has changed. */
export interface Fingerprint {
  readonly name: string;
  readonly hash: string;
}

/** A package, a task or a turn. For a turn, `name` says which: "orders.csv". */
type Execution =
  | { kind: 'started'; name: string; isHandler?: boolean }
  | { kind: 'passed'; name: string; state: 'skipped' | 'disabled' | 'restored' }
  | {
      kind: 'ended';
      state: 'succeeded' | 'failed' | 'cancelled';
      /** Why it failed, or what it did. */
      message?: string;
      /** For a package: the failure that it ends with. */
      error?: Message;
    };

/**
 * What changes something for good. After `committing` and until one of the others, the outcome is unknown. The target
 * is empty for a transaction that changed nothing.
 */
type Saving = { kind: 'committing' | 'committed' | 'undone'; target: string; transaction?: string };

/** What one execution of a data flow has done so far. Each takes the place of the one before. */
interface Rows {
  kind: 'rows';
  paths: Run['rowCounts'];
  components: Run['components'];
  isFinal?: boolean;
  /** What its destinations took, once the flow has succeeded. */
  written?: number;
  /** The destinations whose rows stand only if the transaction in which the task is enlisted commits. */
  provisional?: { transaction: string; componentIds: readonly Id[] };
}

/** Only a restart reads these. */
type ForRestart =
  | { kind: 'opened'; fingerprints: Readonly<Record<Id, Fingerprint>> }
  | ({ kind: 'assigned' } & Assignment)
  /** Its work is done, with no failure in it that is still to be made good. Its handlers may yet be to come. */
  | { kind: 'finished'; outcome: Outcome }
  /** The task saves nothing, and builds a variable's value on the one before, as a running total does. */
  | { kind: 'accumulated' }
  | { kind: 'answered'; expression: string; holds: boolean }
  | { kind: 'remembered'; json: Json }
  /** What the task does counts only if this transaction commits. */
  | { kind: 'enlisted'; transaction: string };

export type Happening = Readonly<
  | Execution
  | Saving
  | Rows
  | ForRestart
  /** The first event of every run. */
  | { kind: 'began'; run: RunIdentity; resumes?: { id: string; checkpoint: Checkpoint } }
  | ({ kind: 'message'; severity: 'error' | 'warning' | 'info' } & Message)
  | { kind: 'redirected'; componentId: Id; table: Omit<Run['errorRows'][number], 'componentId'> }
  | { kind: 'leftOut'; entry: LeftOut }
  | { kind: 'variables'; values: Run['variables'] }
  | {
      kind: 'activity';
      activity: NonNullable<Run['activity']>;
      /** It is committing, so its process must not be killed. */
      isSaving?: boolean;
      /** The command timeout, in seconds, of a call that its process cannot interrupt. */
      blockingLimit?: number;
    }
>;

/** Something that happened in a run. `time` is in milliseconds since 1970. */
export type RunEvent = Happening & {
  readonly at: Place;
  readonly time: number;
  /** A secret was taken out of a value that a restart would need. */
  readonly isRedacted?: boolean;
};

export type EventOf<Kind extends RunEvent['kind']> = RunEvent & { readonly kind: Kind };

/** It is of interest only while it is the latest, and so is not kept. */
export const isFleeting = (event: RunEvent): boolean =>
  event.kind === 'activity' || (event.kind === 'rows' && !event.isFinal);

export const isForRestart = ({ kind }: RunEvent): boolean =>
  ['opened', 'finished', 'assigned', 'accumulated', 'answered', 'remembered', 'enlisted'].includes(kind);
