import * as z from 'zod';
import type { TaskView } from '../analysis/task-view.ts';
import { listOf } from '../wording/index.ts';

/** Puts a column into a variable. The column goes by its name, or by its position from 0. */
export const columnBindingSchema = z.strictObject({ column: z.string(), variable: z.string() });
export type ColumnBinding = z.infer<typeof columnBindingSchema>;

export function checkColumnBindings(
  view: Pick<TaskView, 'requireWritable' | 'objectVariable' | 'report'>,
  property: string,
  bindings: readonly ColumnBinding[],
): void {
  for (const { column, variable } of bindings) {
    const target = view.objectVariable(variable) ?? view.requireWritable(property, variable);
    if (target && column.trim() === '')
      view.report.error('property-missing', `Say which column fills ${variable}.`, { at: { property } });
  }
}

/** By name, then by name in another letter case, then by position. */
export function placeOfColumn(column: string, names: readonly string[]): number | undefined {
  const wanted = column.trim();
  return [
    names.indexOf(column),
    names.findIndex((name) => name.toLowerCase() === wanted.toLowerCase()),
    /^\d+$/.test(wanted) ? Number(wanted) : -1,
  ].find((each) => each >= 0 && each < names.length);
}

/** Something with columns. `owner` starts a sentence: "The result". */
export interface Columns {
  readonly owner: string;
  readonly names: readonly string[];
}

export function missingColumn(column: string, { owner, names }: Columns): string {
  const present = names.map((name, index) => `${name || 'one without a name'} (${index})`);
  const positions = ['none', 'only column 0'][names.length] ?? `columns 0 to ${names.length - 1}`;
  return `${owner} has no column ${column}. It has ${names.some(Boolean) ? listOf(present, 12) : positions}.`;
}

/** For columns that are known before a run. */
export function checkColumnsExist(
  { report }: Pick<TaskView, 'report'>,
  property: string,
  wanted: readonly { readonly column: string }[],
  columns: Columns,
): void {
  for (const { column } of wanted) {
    if (column.trim() !== '' && placeOfColumn(column, columns.names) === undefined)
      report.error('column-missing', missingColumn(column, columns), { at: { property } });
  }
}
