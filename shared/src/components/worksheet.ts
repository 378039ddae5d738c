import type { Place } from '../analysis/diagnostic.ts';
import type { Command } from '../editing/transaction.ts';
import type { Comparison, DataType } from '../types/index.ts';

export interface Option {
  readonly value: string;
  readonly label: string;
  /** Shown dimmed beside the label, such as a column's type. */
  readonly detail?: string;
}

interface Editable<Value> {
  readonly value: Value;
  /** The command may be refused, as a name that is taken is. */
  set(value: Value): Command;
}

export type Cell = {
  /** A diagnostic belongs to the cell when it has every member of this place. */
  readonly place?: Place;
  /** Shown while there is no value, or while a choice's value is none of its options. */
  readonly placeholder?: string;
} & (
  | { readonly kind: 'label'; readonly value: string; readonly detail?: string }
  | { readonly kind: 'button'; readonly value: string; readonly command: Command }
  | ({ readonly kind: 'text' } & Editable<string>)
  | ({ readonly kind: 'checkbox' } & Editable<boolean>)
  /** It also picks columns, so its options may be hundreds. */
  | ({ readonly kind: 'choice'; readonly options: readonly Option[] } & Editable<string>)
  /** The declared type. With `inferred`, none need be declared, and that one then applies. */
  | ({ readonly kind: 'type'; readonly inferred?: DataType } & Editable<DataType | undefined>)
  /** As the user reads it, over the first input's columns and the variables. */
  | ({ readonly kind: 'expression' } & Editable<string>)
  | ({ readonly kind: 'comparison' } & Editable<Comparison>)
);

export interface GridRow {
  /** Unique in its grid, and the same after an edit. */
  readonly key: string;
  /** One for each heading, and undefined where it does not apply. */
  readonly cells: readonly (Cell | undefined)[];
  readonly remove?: Command;
  readonly moveUp?: Command;
  readonly moveDown?: Command;
}

export interface Grid {
  readonly title: string;
  readonly help?: string;
  readonly headings: readonly string[];
  readonly rows: readonly GridRow[];
  /** Under the rows: buttons, and choices or texts that stay empty and are named by their placeholders. */
  readonly actions: readonly Cell[];
}

/** A component's main tab, as data and commands, so that one editor can draw every kind. */
export type Worksheet = readonly Grid[];
