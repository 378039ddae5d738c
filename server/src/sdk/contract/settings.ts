import type { ConnectionManager } from './connection.ts';
import type { Logging } from './logging.ts';
import type { Expressions } from './values.ts';

export type Outcome = 'success' | 'failure' | 'completion';

/** What a package has in common with its tasks. Undefined returns a setting to its default. */
export interface ExecutableSettings {
  readonly description?: string;
  /** Nothing within it is checked against its files and databases until its task starts. */
  readonly delayValidation?: boolean;
  /** It fails once this many tasks within it have failed. 1 by default, and 0 for no limit. */
  readonly maxErrors?: number;
  /** It is not validated or run, and counts as having succeeded. */
  readonly disabled?: boolean;
  /** The outcome that counts, whatever really happens. */
  readonly forcedOutcome?: Outcome;
  /** If it fails, so does its container, whatever that one's `maxErrors`. */
  readonly failParentOnFailure?: boolean;
  readonly failPackageOnFailure?: boolean;
  /** Its own handlers do not run. Its events still reach those around it. */
  readonly disableEventHandlers?: boolean;
  /** `required` starts a transaction unless it is inside one. By default it joins one that is open around it. */
  readonly transaction?: 'required' | 'notSupported';
  /** Of the transaction that it starts. The database's own by default. */
  readonly isolationLevel?: 'readUncommitted' | 'readCommitted' | 'repeatableRead' | 'serializable';
  /** By default it logs as its container or its caller does. */
  readonly loggingMode?: 'enabled' | 'disabled';
  /** Giving this sets `loggingMode` to `enabled`, unless that is given too. */
  readonly logging?: Logging;
  readonly expressions?: Expressions;
}

export interface TaskSettings extends ExecutableSettings {
  /** Whether all of the constraints that lead to it must hold, which is the default, or any one. */
  readonly waitsFor?: 'all' | 'any';
  /** How often it is tried again after a failure, and how long after each. Not for a container. */
  readonly retry?: { readonly times: number; readonly seconds: number };
}

/** A place outside the package that gives its properties their values, at the start of each run. */
export interface Configuration {
  readonly name: string;
  /** `windows` is a registry entry or an INI file, which can be exported but not read. */
  readonly kind: 'file' | 'environment' | 'table' | 'parent' | 'windows';
  /** The file's path from the package, the table's name, or the name of the environment's or the caller's variable. */
  readonly source: string;
  /** `source` names an environment variable, which holds the real source. */
  readonly indirect?: boolean;
  /** Of a table. */
  readonly connection?: ConnectionManager | string;
  /** Picks a table's rows by their ConfigurationFilter. */
  readonly filter?: string;
  /** What a variable sets, as SSIS's property path. */
  readonly target?: string;
  /** When its source is missing, the package runs without it. */
  readonly optional?: boolean;
  /** Other packages read it too, so it may name things that this one lacks. */
  readonly shared?: boolean;
  readonly disabled?: boolean;
}

export interface PackageSettings extends ExecutableSettings {
  /** How many tasks may run side by side. 1 by default, and -1 for the number of processors plus two. */
  readonly maxConcurrentExecutables?: number;
  /** SSIS's checkpoint settings, with `file` relative to the package. A run's `resume` needs none. */
  readonly checkpoints?: {
    readonly usage: 'never' | 'ifExists' | 'always';
    readonly save: boolean;
    readonly file: string;
  };
  /** In the order in which they are applied. */
  readonly configurations?: readonly Configuration[];
  readonly disableConfigurations?: boolean;
}
