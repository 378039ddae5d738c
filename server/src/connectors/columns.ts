import { findByName } from '@millrace/shared/connections';
import { type DescribedColumn, formatTableName, type TableName } from '@millrace/shared/metadata';
import { UserError } from '../user-error.ts';
import type { DatabaseSubject } from './connector.ts';

interface Named {
  readonly name: string;
}

/** A query may leave a column unnamed, or use one name twice. Such columns become `Column3` and `id_2`. */
export function withUniqueNames<Column extends Named>(columns: readonly Column[]): Column[] {
  const given = new Set(columns.map(({ name }) => name));
  const taken = new Set<string>();
  return columns.map((column, index) => {
    const stem = column.name || `Column${index + 1}`;
    let name = stem;
    for (let copy = 2; taken.has(name) || (name !== column.name && given.has(name)); copy++) name = `${stem}_${copy}`;
    taken.add(name);
    return { ...column, name };
  });
}

/** Finds the columns that a package was designed on among those that the database has now. */
export function locateColumns<Column extends Named>(
  wanted: readonly DescribedColumn[],
  present: readonly Column[],
  subject: DatabaseSubject,
): { designed: DescribedColumn; current: Column; index: number }[] {
  const named = withUniqueNames(present);
  return wanted.map((designed) => {
    const current = findByName(named, designed.name);
    if (current) return { designed, current, index: named.indexOf(current) };
    const owner = subject.kind === 'table' ? `The table ${formatTableName(subject.table)}` : 'The query';
    throw new UserError(`${owner} has no column ${designed.name} any more. Refresh the component's columns.`);
  });
}

/** Where the database fixes no type, the user's choice stands. */
export const withChosenType = (current: DescribedColumn, designed: DescribedColumn): DescribedColumn =>
  current.typeIsAssumed ? { ...current, type: designed.type } : current;

/** The column that stands for a statement's `?` marker, under SSIS's name for it. */
export const markerName = (index: number): string => `Param_${index}`;

export const missingTable = (table: TableName): UserError =>
  new UserError(
    `The table ${formatTableName(table)} does not exist, or this login may not see it. Pick another table.`,
  );

export const returnsNoRows = (): UserError =>
  new UserError('The statement returns no columns. A source needs a query, such as a SELECT.');
