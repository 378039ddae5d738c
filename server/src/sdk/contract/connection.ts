import type { ConnectionKinds, PropertiesOf } from './kinds.ts';
import type { Expressions, GivenProperties, Properties } from './values.ts';

/** Where a connection leads: a connection string, a data file, or a kind with its settings. */
export type ConnectionTarget<Kind extends string = string> =
  | string
  | { readonly file: string }
  | { readonly kind: Kind; readonly settings?: PropertiesOf<ConnectionKinds, Kind>; readonly password?: string };

export interface ConnectionOptions {
  readonly name?: string;
  /** Changes the settings that are given, and leaves the others. */
  readonly settings?: GivenProperties;
  /** For a database: all that use it in a run share one session, with its temporary tables. */
  readonly retainSameConnection?: boolean;
  /** It signs in with a password, which a run takes from `MILLRACE_SECRET_<this name>`. */
  readonly secret?: string;
  readonly expressions?: Expressions;
}

/** A connection manager of the package, or of its workspace. It can be changed only through its owner. */
export interface ConnectionManager {
  readonly id: string;
  readonly name: string;
  readonly kind: string;
  /** With their defaults filled in. */
  readonly settings: Properties;
  configure(options: ConnectionOptions): void;
  /** `connectionString` sets all of a server's, and `path` a file's. Undefined removes the expression. */
  setPropertyExpression(name: string, expression: string | undefined): void;
  /** A package's own throws if anything uses it. */
  remove(): void;
}
