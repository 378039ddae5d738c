import type { TableName } from '@millrace/shared/metadata';
import type { Driver } from './driver.ts';

export interface Quoting {
  name(name: string): string;
  table(table: TableName): string;
}

export const quotingBy = (name: Quoting['name']): Quoting => ({
  name,
  table: (table) => (table.schema ? `${name(table.schema)}.` : '') + name(table.name),
});

export const doubleQuoted = quotingBy((name) => `"${name.replaceAll('"', '""')}"`);

export const standardControl: Driver['control'] = {
  begin: 'BEGIN',
  commit: 'COMMIT',
  save: 'SAVEPOINT millrace',
  release: 'RELEASE SAVEPOINT millrace',
  undo: 'ROLLBACK TO SAVEPOINT millrace; RELEASE SAVEPOINT millrace',
};

/** Selects values from a query whose columns are renamed `c0`, `c1`…, so that its own names never matter. */
export function withSourceSql(query: string, columnCount: number, values: readonly string[]): string {
  const aliases = Array.from({ length: columnCount }, (_, index) => `c${index}`).join(', ');
  return `WITH millrace_source (${aliases}) AS (${query}) SELECT ${values.join(', ') || 'NULL'} FROM millrace_source`;
}
