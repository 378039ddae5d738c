/** How a task, a loop's turn or a package stands. `restored` is a task that the resumed run had finished. */
export type State = 'running' | 'succeeded' | 'failed' | 'cancelled' | 'skipped' | 'disabled' | 'restored';

/** Something that happened in a run. More kinds may be added. */
export type RunEvent = {
  /** In milliseconds since 1970. */
  readonly time: number;
  /** The names of the containers, turns and called packages that lead to it, and its own. Empty for the package. */
  readonly path: readonly string[];
} & (
  | { readonly kind: 'started' }
  /** What did not run has ended without having started. `message` says why it failed, or what it did. */
  | { readonly kind: 'ended'; readonly state: Exclude<State, 'running'>; readonly message?: string }
  | { readonly kind: 'message'; readonly severity: 'error' | 'warning' | 'info'; readonly message: string }
  /** What a data flow's sources have read and its destinations have stored so far, by component name. */
  | { readonly kind: 'rows'; readonly rows: Readonly<Record<string, number>> }
  /** Something has been changed for good: "orders in Warehouse". */
  | { readonly kind: 'saved'; readonly target: string }
);

export interface RunOptions {
  /** Values for parameters and variables, as text, by name. */
  readonly set?: Readonly<Record<string, string>>;
  /** Connection strings or file paths for this run, by connection name. A path starts at the current folder. */
  readonly connections?: Readonly<Record<string, string>>;
  /** It spills to disk to stay near this much: `'1GB'`. */
  readonly memory?: string;
  /**
   * Continues the package's last failed or killed run, without the tasks that it finished. A task whose outcome is
   * unknown must be named, to be run again or taken as finished.
   */
  readonly resume?: boolean | { readonly repeat?: readonly string[]; readonly skip?: readonly string[] };
  /** Hears each event as it happens, without the secrets. If it throws, the run is cancelled and rejects with that. */
  readonly onEvent?: (event: RunEvent) => void;
  /** Cancels the run. The data flows under way then save nothing. */
  readonly signal?: AbortSignal;
}

/** Rows that a component delivered nowhere. */
export interface LeftOut {
  readonly component: string;
  /** As in the run's record: `dropped` at an output, or why they were skipped, such as `blank` or `footer`. */
  readonly kind: string;
  /** The output by which they were dropped. */
  readonly output?: string;
  readonly rows: number;
}

/** What a run that succeeded has done. */
export interface RunResult {
  /** Its name in the workspace's history. */
  readonly id: string;
  readonly milliseconds: number;
  /** Each task that the run reached, in that order, those of called packages too. */
  readonly tasks: readonly { readonly name: string; readonly state: State; readonly milliseconds: number }[];
  /** The rows that each source has read and each destination has stored, by component name. */
  readonly rows: Readonly<Record<string, number>>;
  readonly leftOut: readonly LeftOut[];
  /** The final values of the variables, as text, by qualified name: `User::Count`. */
  readonly variables: Readonly<Record<string, string | null>>;
  readonly warnings: readonly string[];
}
