import { z } from 'zod';

/** Puts a column into a variable. The column goes by its name, or by its position from 0. */
export const columnBindingSchema = z.strictObject({ column: z.string(), variable: z.string() });
export type ColumnBinding = z.infer<typeof columnBindingSchema>;
