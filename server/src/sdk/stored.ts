import { typedTableName } from '@millrace/shared/connections';
import type { Id, Json } from '@millrace/shared/document';
import { fieldsOf } from '@millrace/shared/fields';
import type * as z from 'zod';
import type { GivenValue } from './contract/values.ts';

/** A handle that can be given wherever the document keeps its id. */
export abstract class Reference {
  constructor(readonly id: Id) {}
}

/** A copy as the document keeps it. The command that takes it checks it. */
export function stored<Stored = Json | undefined>(given: unknown): Stored {
  if (given instanceof Reference) return given.id as Stored;
  if (typeof given !== 'object' || given === null) return given as Stored;
  if (Array.isArray(given)) return given.map(stored) as Stored;
  return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, stored(value)])) as Stored;
}

/** As `stored`, and a table can be given as text. */
export function storedProperty(schema: z.ZodObject, name: string, value: GivenValue): Json | undefined {
  const isTable = fieldsOf(schema).some((field) => field.name === name && field.editor === 'table');
  return stored(isTable && typeof value === 'string' ? typedTableName(value) : value);
}

/** What to log would have no effect without the mode, so giving it switches logging on unless the mode is given too. */
export const storedSettings = <Stored>(settings: { readonly logging?: object }): Stored =>
  stored({ ...(settings.logging && { loggingMode: 'enabled' }), ...settings });
