import type { ConnectionManager, ConnectionOptions, ConnectionTarget } from './connection.ts';
import type { CustomComponent } from './custom-component.ts';
import type { ConnectionKinds, KindIn } from './kinds.ts';
import type { LogProvider, LogProviderOptions } from './logging.ts';
import type { RunOptions, RunResult } from './run.ts';
import type { Outcome, PackageSettings } from './settings.ts';
import type { Executable, Task } from './tasks.ts';
import type { Diagnostic } from './values.ts';
import type { Declared, ParameterDeclaration } from './variables.ts';

export interface ConstraintOptions {
  /** `success` by default. */
  readonly outcome?: Outcome;
  readonly expression?: string;
  /** Which of the outcome and the expression must hold. By default, all that is given. */
  readonly evaluation?: 'outcome' | 'expression' | 'both' | 'either';
}

export interface Package extends Executable<PackageSettings> {
  /** An absolute path. */
  readonly file: string;
  /**
   * A relative path starts at the current folder. A password is used by this program and never saved: other runs take
   * it from `MILLRACE_SECRET_<NAME>`.
   */
  addConnection<Kind extends KindIn<ConnectionKinds>>(
    name: string,
    target: ConnectionTarget<Kind>,
    options?: Omit<ConnectionOptions, 'name'>,
  ): ConnectionManager;
  /** Finds one of the package's own, or one that its workspace shares. */
  connection(name: string): ConnectionManager;
  /** Returns its qualified name, `$Package::Region`. */
  addParameter(parameter: ParameterDeclaration): string;
  parameter(name: string): Declared<ParameterDeclaration>;
  /** It gets nothing until the `logging` of the package or a task names it. */
  addLogProvider(options: LogProviderOptions): LogProvider;
  logProvider(name: string): LogProvider;

  /** `to` waits for `from`: by default for its success. With an expression, that must be true as well. */
  addPrecedenceConstraint(from: Task, to: Task, options?: ConstraintOptions): void;
  removePrecedenceConstraint(from: Task, to: Task): void;

  /** Errors come first. Unless `offline`, the stored columns are also compared with the real ones. */
  validate(options?: { readonly offline?: boolean }): Promise<Diagnostic[]>;
  /** Lays out what is new, and replaces the file. Given another file, it writes a copy there. */
  save(file?: string): Promise<void>;
  /**
   * Writes a `.dtsx` file, and beside it any project files that it needs, replacing those that are there. Returns a
   * sentence for each thing that was added for SSIS or will differ there. Rejects if SSIS cannot express the package.
   */
  exportToSsis(file: string): Promise<string[]>;
  /** Runs the package as it is now, saved or not, in this process. Rejects if it is invalid or the run fails. */
  run(options?: RunOptions): Promise<RunResult>;
}

export interface PackageOptions extends PackageSettings {
  /** Kinds of component that this package may use besides the built-in ones. */
  readonly components?: readonly CustomComponent[];
}
