import * as z from 'zod';
import type { TaskView } from '../analysis/task-view.ts';

/** Puts a column into a variable. The column goes by its name, or by its position from 0. */
export const columnBindingSchema = z.strictObject({ column: z.string(), variable: z.string() });
export type ColumnBinding = z.infer<typeof columnBindingSchema>;

export function checkColumnBindings(
  view: Pick<TaskView, 'requireWritable' | 'report'>,
  property: string,
  bindings: readonly ColumnBinding[],
): void {
  for (const { column, variable } of bindings) {
    if (view.requireWritable(property, variable) && column.trim() === '')
      view.report.error('property-missing', `Say which column fills ${variable}.`, { at: { property } });
  }
}
