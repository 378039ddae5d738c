import type { Id } from '../document/index.ts';
import { type DataType, type SortKey, sameType } from '../types/index.ts';

/** A column on a path. */
export interface Column {
  /** Its lineage id. */
  readonly id: Id;
  readonly name: string;
  readonly type: DataType;
  /** The component that creates it. */
  readonly componentId: Id;
  readonly componentName: string;
  /** Its type is only a stand-in, because of a problem that has been reported upstream. */
  readonly isUnresolved?: boolean;
}

/** The columns on a path: an output's, and so the virtual input at its other end. */
export class ColumnSet {
  #byId?: ReadonlyMap<Id, Column>;
  #unresolved?: readonly Column[];

  constructor(
    readonly columns: readonly Column[],
    readonly sortKeys: readonly SortKey[],
    /** False when a problem upstream hides columns, so that a missing one is no news. */
    readonly isComplete: boolean,
  ) {}

  get byId(): ReadonlyMap<Id, Column> {
    if (this.#byId) return this.#byId;
    const byId = new Map<Id, Column>();
    for (const column of this.columns) byId.set(column.id, column);
    this.#byId = byId;
    return byId;
  }

  get unresolved(): readonly Column[] {
    this.#unresolved ??= this.columns.filter(({ isUnresolved }) => isUnresolved);
    return this.#unresolved;
  }

  equals(other: ColumnSet): boolean {
    return (
      this.isComplete === other.isComplete &&
      this.columns.length === other.columns.length &&
      this.columns.every((column, index) => sameColumn(column, other.columns[index])) &&
      JSON.stringify(this.sortKeys) === JSON.stringify(other.sortKeys)
    );
  }
}

const sameColumn = (a: Column, b: Column | undefined): boolean =>
  a === b ||
  (a.id === b?.id &&
    a.name === b.name &&
    a.componentName === b.componentName &&
    a.isUnresolved === b.isUnresolved &&
    sameType(a.type, b.type));

/** What arrives at an input with no path. */
export const noColumns = new ColumnSet([], [], false);
