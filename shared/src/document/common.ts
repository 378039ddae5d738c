import * as z from 'zod';

export const jsonSchema = z.json();
export type Json = z.infer<typeof jsonSchema>;

export const propertiesSchema = z.record(z.string(), jsonSchema);
export type Properties = z.infer<typeof propertiesSchema>;

/** Opaque, unique in its package, and never changed. Any object would seem to have a member such as `constructor`. */
export const idSchema = z
  .string()
  .min(1)
  .refine((id) => !(id in Object.prototype), 'This word cannot be an id');
export type Id = string;

/** In order of key, so that the order in which a document was edited never shows. */
export const sortedEntries = <Item>(record: Readonly<Record<string, Item>>): [string, Item][] =>
  Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));

/** An imported original's ids, text and unmodelled XML. Commands carry it along and never look inside. */
export const foreign = jsonSchema.optional();

/** By property name. The property itself keeps the expression's design-time value. */
export const propertyExpressions = z.record(z.string(), z.string()).optional();

export const dispositionSchema = z.enum(['fail', 'ignore', 'redirect']);
export type Disposition = z.infer<typeof dispositionSchema>;
