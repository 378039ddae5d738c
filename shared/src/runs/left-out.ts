import * as z from 'zod';
import { counted } from '../wording/index.ts';

/** Rows that a run saw and delivered nowhere. */
export const leftOutSchema = z.object({
  componentId: z.string(),
  /** The component's. */
  name: z.string(),
  /**
   * `dropped` rows left by an output that leads nowhere. A source skips `blank` rows, those of a `footer`,
   * the `leading` ones above its header, and those `outside` its range. A destination may skip those that are
   * `present` in its table.
   */
  kind: z.enum(['dropped', 'blank', 'footer', 'leading', 'outside', 'present']),
  /** The output by which they were dropped. */
  output: z.string().optional(),
  rows: z.number(),
  /** The text of the first few, where it is worth seeing, each with its place: "line 12 of orders.csv". */
  samples: z.array(z.object({ source: z.string(), text: z.string() })).optional(),
});
export type LeftOut = z.infer<typeof leftOutSchema>;

/** What follows the component's name: "skipped 2 blank rows". */
export function leftOutPhrase({ kind, output, rows }: LeftOut): string {
  if (kind === 'dropped') return `dropped ${counted(rows, 'row')}${output ? ` at ${output}` : ''}`;
  if (kind === 'outside') return `skipped ${counted(rows, 'row')} outside its range`;
  if (kind === 'present') return `skipped ${counted(rows, 'row')} that its table already had`;
  return `skipped ${counted(rows, `${kind} row`)}`;
}
