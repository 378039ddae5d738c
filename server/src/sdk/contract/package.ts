import type { Component, Input, Output } from './component.ts';
import type { CustomComponent } from './custom-component.ts';
import type { ConnectionManager, DataType, Diagnostic, Properties, PropertyValue, RunResult } from './values.ts';

/** A step of the control flow. */
export interface Task {
  readonly id: string;
  readonly name: string;
  readonly kind: string;
  setProperty(name: string, value: PropertyValue): void;
  /** The expression is evaluated when the task starts, and takes the place of the property's value. */
  setPropertyExpression(name: string, expression: string): void;
  setConnection(connection: ConnectionManager): void;
}

export interface TaskOptions {
  readonly name?: string;
  /** The Sequence or loop that contains it. */
  readonly parent?: Task;
  readonly connection?: ConnectionManager;
  readonly properties?: Properties;
}

export interface ComponentOptions {
  readonly name?: string;
  readonly connection?: ConnectionManager;
  readonly properties?: Properties;
  /** Where its rows come from: an output, or a component, which stands for its first free output. */
  readonly from?: Component | Output;
  /** For a destination: from its columns' names to those of the columns that fill them. The rest map by name. */
  readonly columns?: Readonly<Record<string, string>>;
}

export interface DataFlow extends Task {
  /** Each after those that feed it. */
  readonly components: readonly Component[];
  component(name: string): Component;
  /** Adds a component with its default properties and ports, and does nothing else. */
  addComponent(kind: string, name?: string): Component;
  /** Its paths go with it. */
  removeComponent(component: Component): void;
  attachPathAndPropagateNotifications(from: Output, to: Input): void;
  /** The short form: adds a component, sets it up, attaches it, reads its columns and maps them. */
  add(kind: string, options?: ComponentOptions): Promise<Component>;
}

export interface Declaration {
  readonly name: string;
  readonly type: DataType;
  /** As text, so that no digit is lost: `'12.50'`, `'2024-03-01'`. NULL by default. */
  readonly value?: string | null;
}

export interface RunOptions {
  /** Values for parameters and variables, as text, by name. */
  readonly set?: Readonly<Record<string, string>>;
  /** Cancels the run. The data flow under way then saves nothing. */
  readonly signal?: AbortSignal;
}

export interface Package {
  /** An absolute path. */
  readonly file: string;
  /**
   * Takes a connection string, or the path of a data file. A relative path starts at the current folder. A password
   * is used by this program and never saved: other runs take it from `MILLRACE_SECRET_<NAME>`.
   */
  addConnection(name: string, target: string | { readonly file: string }): ConnectionManager;
  /** Finds one of the package's own, or one that its workspace shares. */
  connection(name: string): ConnectionManager;
  /** Returns its qualified name, `User::Count`, by which properties refer to it. */
  addVariable(variable: Declaration): string;
  /** Returns its qualified name, `$Package::Region`. */
  addParameter(parameter: Declaration): string;

  addDataFlow(name?: string, options?: { readonly parent?: Task }): DataFlow;
  dataFlow(name: string): DataFlow;
  addTask(kind: string, options?: TaskOptions): Task;
  task(name: string): Task;
  /** `to` waits for `from`: by default for its success. With an expression, that must be true as well. */
  addPrecedenceConstraint(
    from: Task,
    to: Task,
    options?: { readonly outcome?: 'success' | 'failure' | 'completion'; readonly expression?: string },
  ): void;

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

export interface PackageOptions {
  /** Kinds of component that this package may use besides the built-in ones. */
  readonly components?: readonly CustomComponent[];
}
