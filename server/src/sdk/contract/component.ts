import type { ConnectionManager } from './connection.ts';
import type {
  Column,
  DataType,
  Expressions,
  ExternalColumn,
  GivenProperties,
  GivenValue,
  Position,
  Properties,
  PropertyValue,
} from './values.ts';

/** What happens to a row that fails. `redirect` sends it to the output named `Errors`. */
export type Disposition = 'fail' | 'ignore' | 'redirect';

/** What inputs and outputs share. Wherever a column is asked for, its name will do. */
export interface Port {
  readonly name: string;
  /** Empty until the component's `reinitializeMetadata` has been called. */
  readonly externalColumns: readonly ExternalColumn[];
  /** For one column or, without one, for every column that has none of its own. */
  setDispositions(dispositions: { onError?: Disposition; onTruncation?: Disposition }, column?: Column | string): void;
  /** Sets what the component keeps for each column, such as a Sort's position or an Aggregate's operation. */
  setColumnProperty(column: Column | string, name: string, value: PropertyValue): void;
  /** Gives a column its value or, without a column, an output its condition. */
  setExpression(expression: string, column?: Column | string): void;
  /** Adds to the external columns by hand, as for a file that is not there yet. */
  addExternalColumn(column: ExternalColumn): void;
  /** `properties` are what a file's format keeps for each column, such as a width or a date format. */
  configureExternalColumn(
    column: ExternalColumn | string,
    changes: Partial<ExternalColumn> & { readonly properties?: GivenProperties },
  ): void;
  removeExternalColumn(column: ExternalColumn | string): void;
  /** Breaks an external column's mapping. */
  unmap(column: ExternalColumn | string): void;
}

export interface Input extends Port {
  /** Every column that arrives, whether or not the component uses it. It needs a path. */
  getVirtualInput(): readonly Column[];
  setUsageType(column: Column | string, usage: 'readOnly' | 'readWrite' | 'ignored'): void;
  /** Fills an external column from one that arrives. Throws at once if their types are incompatible. */
  mapInputColumn(column: Column | string, externalColumn: ExternalColumn | string): void;
  /**
   * Maps every external column that is still free to the column of its name, ignoring case, spaces and `_`. That takes
   * in an identity, so that copied rows keep their keys, and leaves out a computed column.
   */
  mapByName(): void;
}

export interface NewColumn {
  readonly name: string;
  /** Without one, the type follows the column's expression or source. */
  readonly type?: DataType;
  readonly expression?: string;
  /** The input columns that it is made from, by input name: `{ Input: 'price' }`. */
  readonly sources?: Readonly<Record<string, Column | string>>;
  readonly properties?: Properties;
}

export interface Output extends Port {
  /** Every column that leaves, including those that only pass through. */
  readonly columns: readonly Column[];
  addColumn(column: NewColumn): Column;
  renameColumn(column: Column | string, name: string): void;
  removeColumn(column: Column | string): void;
  /** Declares a column's type. Every value is then checked against it. */
  setDataTypeProperties(column: Column | string, type: DataType): void;
  /**
   * Makes a Script's output pass on an input's rows, or with `undefined` make its own. In an exclusion group above 0,
   * it gets only the rows that the script directs to it.
   */
  setSynchronousInput(input: string | undefined, exclusionGroup?: number): void;
  /** Says that the output is meant to have no path. `validate` then does not warn of it; a run still counts its rows. */
  setDropsRows(dropsRows: boolean): void;
  /** Claims that the rows come in this order, which sorts nothing. With no keys it takes the claim back. */
  setSortKeys(keys: readonly { readonly column: Column | string; readonly descending?: boolean }[]): void;
  /** Sets what the component keeps for each output. */
  setProperty(name: string, value: GivenValue): void;
  /** Says which column of an input an output column is made from. */
  setSource(column: Column | string, input: string, source: Column | string | undefined): void;
  /** Fills an output column from an external one. */
  mapOutputColumn(column: Column | string, externalColumn: ExternalColumn | string): void;
}

export interface ComponentSettings<Values = GivenProperties> {
  readonly name?: string;
  readonly description?: string;
  readonly connection?: ConnectionManager;
  /** Sets those that are given, in order, and leaves the others. */
  readonly properties?: Values;
  readonly expressions?: Expressions;
  /** Off, its stored columns are not compared with the real ones before a run. */
  readonly validateExternalMetadata?: boolean;
  readonly position?: Position;
}

/** A source, transform or destination. It is a live view: it always shows the package as it is now. */
export interface Component {
  readonly name: string;
  readonly kind: string;
  /** With their defaults filled in. */
  readonly properties: Properties;
  readonly inputs: readonly Input[];
  readonly outputs: readonly Output[];
  /** Most components have one, named `Input`. */
  input(name: string): Input;
  /** Most components have `Output`, and many have `Errors`. */
  output(name: string): Output;
  /** For components whose outputs are yours to choose, such as a Conditional Split. */
  addOutput(name: string): Output;
  /** It keeps its path. */
  renameOutput(name: string, newName: string): Output;
  /** To another place in `outputs`, from 0. A Conditional Split tries its conditions in that order. */
  moveOutput(name: string, index: number): void;
  removeOutput(name: string): void;
  /** Changes all that is given or, if it throws, nothing. */
  configure(settings: ComponentSettings): void;
  /** The expression is evaluated when the data flow starts. Undefined removes it. */
  setPropertyExpression(name: string, expression: string | undefined): void;
  /** A table can be given as text, `'sales.orders'`, or as `{ schema, name }`. */
  setComponentProperty(name: string, value: GivenValue): void;
  setConnection(connection: ConnectionManager): void;
  /** Opens the connection, which stays open until `releaseConnections`. */
  acquireConnections(): Promise<void>;
  /** Reads the real columns, without running the query. Columns that are still there keep their mappings. */
  reinitializeMetadata(): Promise<void>;
  releaseConnections(): Promise<void>;
}
