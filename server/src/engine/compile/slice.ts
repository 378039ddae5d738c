import type { PlanColumn } from '@millrace/shared/plan';
import type { DataType } from '@millrace/shared/types';
import { textOf } from '../scalars/index.ts';
import { type Select, selectList } from './layers.ts';
import type { Sheet } from './sheet.ts';

export interface SqlColumn {
  readonly name: string;
  readonly type: DataType;
}

/** A compiled relation: some rows and columns of a sheet. */
export class Slice {
  readonly sheet: Sheet;
  /** By the plan's column id. */
  readonly columns: ReadonlyMap<string, SqlColumn>;
  /** The flag of its rows, which is never NULL. Absent when it has all the sheet's rows. */
  readonly where: string | undefined;

  constructor(sheet: Sheet, columns: Iterable<readonly [string, SqlColumn]>, where?: string) {
    this.sheet = sheet;
    this.columns = new Map(columns);
    this.where = where;
  }

  readonly select: Select = (names) => this.sheet.select(names, this.where);

  column(id: string): SqlColumn {
    const column = this.columns.get(id);
    if (!column) throw new Error(`The plan reads the column ${id}, which these rows lack.`);
    return column;
  }

  /** Adds or replaces columns. */
  with(columns: Iterable<readonly [string, SqlColumn]>): Slice {
    return new Slice(this.sheet, [...this.columns, ...columns], this.where);
  }

  keep(columns: readonly PlanColumn[]): Slice {
    return new Slice(
      this.sheet,
      columns.map(({ id }) => [id, this.column(id)]),
      this.where,
    );
  }

  /** The rows for which the SQL is true. It must never be NULL. */
  filter(condition: string): Slice {
    const flag = `(${condition})${this.where ? ` AND ${this.where}` : ''}`;
    return new Slice(this.sheet, this.columns, this.sheet.pin(this.sheet.define(flag)));
  }

  /** A SELECT of the rows in order, as canonical text named `f0`, `f1`… An undefined id gives NULL. */
  selectText(ids: readonly (string | undefined)[]): string {
    const columns = ids.map((id) => (id === undefined ? undefined : this.column(id)));
    const items = columns.map(
      (column, index) => `${column ? textOf(column.name, column.type) : 'CAST(NULL AS VARCHAR)'} AS f${index}`,
    );
    const names = columns.flatMap((column) => column?.name ?? []);
    return `SELECT ${selectList(items)} FROM (${this.sheet.selectInOrder(names, this.where)})`;
  }

  /** A SELECT that ties each row's `place`, from 0, to its ordinal and origin. Host stages know rows by place. */
  selectPlaces(): string {
    const { ordinal, origin } = this.sheet;
    return `SELECT row_number() OVER (ORDER BY ${ordinal}) - 1 AS place, ${ordinal} AS ordinal, ${origin} AS origin
      FROM (${this.select([ordinal, origin])})`;
  }
}
