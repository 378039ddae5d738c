import * as z from 'zod';
import { packageSchema, taskSchema } from '../document/index.ts';
import { refuse } from '../editing/index.ts';

const clippingSchema = z.strictObject({
  millrace: z.literal('clipping'),
  ...packageSchema.pick({
    formatVersion: true,
    connections: true,
    parameters: true,
    variables: true,
    notes: true,
    layout: true,
  }).shape,
  ...taskSchema.pick({ components: true, paths: true }).shape,
});

/**
 * A piece of a data flow with all that it needs, as it travels on the clipboard. Positions count from its top left
 * corner, and relative file paths from the workspace.
 */
export type Clipping = z.infer<typeof clippingSchema>;

export function readClipping(text: string): Clipping {
  if (!/"millrace":\s*"clipping"/.test(text))
    refuse('The clipboard holds no components. Select some, and copy them first.');
  try {
    return clippingSchema.parse(JSON.parse(text));
  } catch {
    return refuse('The copied components are damaged, or come from another version of Millrace. Copy them again.');
  }
}
