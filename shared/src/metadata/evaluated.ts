import * as z from 'zod';
import { idSchema, propertiesSchema } from '../document/common.ts';

/** The engine's answer for a property expression or a computed variable. */
export const evaluatedSchema = z.union([
  z.strictObject({
    /** Canonical text. For a connection string it is only a summary, since the string may hold a password. */
    value: z.string().nullable(),
    /** The properties or settings that follow from it. */
    sets: propertiesSchema.optional(),
    /** The kind of connection that a connection string is for. */
    kind: z.string().optional(),
  }),
  /** `variable` is the computed variable that failed, when one did. */
  z.strictObject({ error: z.string(), variable: idSchema.optional() }),
]);
export type Evaluated = z.infer<typeof evaluatedSchema>;
