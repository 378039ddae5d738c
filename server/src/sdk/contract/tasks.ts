import type { Component, ComponentSettings, Input, Output } from './component.ts';
import type { ConnectionManager } from './connection.ts';
import type { ComponentKinds, KindIn, PropertiesOf, TaskKinds } from './kinds.ts';
import type { TaskSettings } from './settings.ts';
import type { GivenProperties, GivenValue, Position, Properties } from './values.ts';
import type { Declared, VariableDeclaration } from './variables.ts';

export type EventName =
  | 'OnError'
  | 'OnTaskFailed'
  | 'OnWarning'
  | 'OnInformation'
  | 'OnPreExecute'
  | 'OnPostExecute'
  | 'OnPreValidate'
  | 'OnPostValidate'
  | 'OnExecStatusChanged'
  | 'OnProgress'
  | 'OnQueryCancel'
  | 'OnVariableValueChanged';

export interface TaskOptions<Values = GivenProperties> extends TaskSettings {
  readonly name?: string;
  /** The Sequence, loop or event handler that contains it. Null moves it out to the package. */
  readonly parent?: Task | null;
  /** It waits for the success of each of these. */
  readonly after?: Task | readonly Task[];
  readonly connection?: ConnectionManager;
  /** Sets those that are given, and leaves the others. */
  readonly properties?: Values;
  readonly position?: Position;
}

export interface HandlerOptions extends Omit<TaskSettings, 'waitsFor' | 'retry'> {
  /** Off, the event goes no further, and an error does not count against the containers around. */
  readonly propagate?: boolean;
}

/** Text on a canvas of the designer. */
export interface Note {
  readonly text: string;
  remove(): void;
}

/** A package, a task or an event handler. It is a live view: it always shows the package as it is now. */
export interface Executable<Settings> {
  /** Those that are not at their defaults. */
  readonly settings: Properties;
  /** Changes all that is given or, if it throws, nothing. */
  configure(settings: Settings): void;
  /** The expression is evaluated when it starts, and takes the place of the property's value. Undefined removes it. */
  setPropertyExpression(name: string, expression: string | undefined): void;

  /** Those directly within it, by name. */
  readonly tasks: readonly Task[];
  /** Only a package, a Sequence, a loop and an event handler can hold tasks. */
  addTask<Kind extends KindIn<TaskKinds>, Given = unknown>(
    kind: Kind,
    options?: TaskOptions<PropertiesOf<TaskKinds, Kind, Given>>,
  ): Task;
  addDataFlow(name?: string, options?: Omit<TaskOptions, 'name' | 'connection'>): DataFlow;
  /** Finds one within it, at any depth. */
  task(name: string): Task;
  dataFlow(name: string): DataFlow;

  /** Gives it an empty handler, to which tasks can be added. */
  addEventHandler(event: EventName, options?: HandlerOptions): Task;
  eventHandler(event: EventName): Task;

  /** The variable is seen only within it. Returns its qualified name, `User::Count`, by which properties refer to it. */
  addVariable(variable: VariableDeclaration): string;
  /** Finds one that it sees, with or without its namespace. */
  variable(name: string): Declared<VariableDeclaration>;

  readonly notes: readonly Note[];
  addNote(text: string, position?: Position): Note;
}

/** A step of the control flow, or an event handler. */
export interface Task extends Executable<TaskOptions> {
  readonly id: string;
  readonly name: string;
  readonly kind: string;
  /** With their defaults filled in. */
  readonly properties: Properties;
  setProperty(name: string, value: GivenValue): void;
  setConnection(connection: ConnectionManager): void;
  /** Its constraints and handlers go with it, and all that lies within it. */
  remove(): void;
}

export interface ComponentOptions<Values = GivenProperties> extends ComponentSettings<Values> {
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
  addComponent(kind: KindIn<ComponentKinds>, name?: string): Component;
  /** Its paths go with it. */
  removeComponent(component: Component): void;
  attachPathAndPropagateNotifications(from: Output, to: Input): void;
  /** Removes the path that leads to this input. */
  detachPath(to: Input): void;
  /** The short form: adds a component, sets it up, attaches it, reads its columns and maps them. */
  add<Kind extends KindIn<ComponentKinds>, Given = unknown>(
    kind: Kind,
    options?: ComponentOptions<PropertiesOf<ComponentKinds, Kind, Given>>,
  ): Promise<Component>;
}
