import type { Input, Output } from './component.ts';
import type { Column } from './values.ts';

/** A custom component's properties, each with its default, which also gives its type. */
export type CustomProperties = Readonly<Record<string, string | number | boolean>>;

/** A custom component while it is being edited. */
export interface ComponentDesign<Values> {
  readonly properties: Values;
  readonly input: Input;
  output(name: string): Output;
  /** Every column of the input passes through it. */
  addOutput(name: string): Output;
}

export interface UsedColumn extends Column {
  readonly usage: 'readOnly' | 'readWrite';
  /** Stands for the column in an expression, whatever its name. */
  readonly reference: string;
}

/** A custom component as it is validated and run. */
export interface ComponentState<Values> {
  readonly properties: Values;
  /** Those that were selected with `setUsageType`. */
  readonly inputColumns: readonly UsedColumn[];
}

/** What leaves an output, in SSIS expressions over the row as it arrived. One that fails, fails the run. */
export interface OutputPlan {
  /** Only the rows for which it is true. Without one, every row. */
  readonly where?: string;
  /** By name: the value of each of the output's own columns, and of any read-write input column. */
  readonly set?: Readonly<Record<string, string>>;
}

/** A row-by-row transform of your own. It starts out with the ports `Input` and `Output`. */
export interface CustomComponent<Values = CustomProperties> {
  /** Saved in the package. Give it a prefix, `acme.mask`, so that no built-in kind can ever clash with it. */
  readonly kind: string;
  /** The default name of a new one. */
  readonly title: string;
  readonly properties: Values;
  /** Adds the outputs and columns of a new one. */
  provideComponentProperties?(component: ComponentDesign<Values>): void;
  onInputPathAttached?(component: ComponentDesign<Values>): void;
  /** A sentence for each thing that stops it from running. */
  validate?(component: ComponentState<Values>): readonly string[];
  /** By output name. An output that is left out gets every row, unchanged. */
  plan(component: ComponentState<Values>): Readonly<Record<string, OutputPlan>>;
}
