import type { Formula, Formulas } from '@millrace/shared/analysis';
import { connectionKindOf, parseTableName } from '@millrace/shared/connections';
import type { Json } from '@millrace/shared/document';
import { type FieldEntry, parseSettings } from '@millrace/shared/fields';
import type { Evaluated } from '@millrace/shared/metadata';
import type { Value } from '@millrace/shared/types';
import * as z from 'zod';
import { parseConnectionString, parseHost } from '../connectors/index.ts';
import { UserError } from '../user-error.ts';

function candidateFor({ schema, editor }: FieldEntry, text: string): Json | undefined {
  if (editor === 'table') return parseTableName(text);
  if (schema instanceof z.ZodNumber) return text.trim() === '' ? undefined : Number(text);
  if (schema instanceof z.ZodBoolean) return z.stringbool().safeParse(text.trim()).data;
  return text;
}

function fromConnectionString(text: string): { answer: Evaluated; password?: string } {
  const { kind, settings, secret } = parseConnectionString(text);
  const { summarize, settings: schema = z.object({}) } = connectionKindOf(kind) ?? {};
  const value = summarize?.(parseSettings(schema, settings).values) ?? '';
  return { answer: { value, kind, sets: settings }, password: secret };
}

/** What the value of a property expression means for its owner. A password stays apart, and out of every answer. */
export function propertyAnswer(
  formulas: Formulas,
  { owner, field }: Formula,
  value: Value,
): { answer: Evaluated; password?: string } {
  if (!field) return { answer: { value } };
  const connection = 'connection' in owner ? formulas.connection(owner.connection) : undefined;
  if (connection && field.name === 'password') return { answer: { value: null }, password: value || undefined };
  if (value === null) throw new UserError('It gives NULL.');
  if (connection && field.name === 'connectionString') return fromConnectionString(value);
  if (connection && field.name === 'host') return { answer: { value, sets: parseHost(connection.kind, value) } };
  const candidate = candidateFor(field, value);
  if (candidate === undefined || !field.schema.safeParse(candidate).success)
    throw new UserError(`It gives "${value}", which ${field.label} cannot take.`);
  return { answer: { value, sets: { [field.name]: candidate } } };
}
