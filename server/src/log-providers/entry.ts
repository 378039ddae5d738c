/** One line of a log, with the columns of SSIS's `sysssislog` that say something. */
export interface LogEntry {
  readonly event: string;
  readonly computer: string;
  readonly operator: string;
  readonly source: string;
  readonly sourceid: string;
  readonly executionid: string;
  /** Local time, as canonical text. It is both the start time and the end time. */
  readonly time: string;
  readonly datacode: number;
  readonly message: string;
}

/** Where entries are kept: a file, or a database. It is used for one thing at a time. */
export interface LogStore {
  /** The same for two stores that lead to one place. */
  readonly key: string;
  /** Throws if it cannot be reached. It waits for no lock that this run may hold. */
  open(): Promise<void>;
  /** Stores all the entries or none. It gives false if another has the store locked, and is then asked again. */
  write(entries: readonly LogEntry[]): Promise<boolean>;
  /** Ends a write that is still waiting. */
  close?(): Promise<void>;
}

/** Without what XML or a database would refuse, or a terminal would obey. */
export const printable = (text: string): string => text.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');
