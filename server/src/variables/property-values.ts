import type { Formula, Formulas } from '@millrace/shared/analysis';
import {
  type ConnectionString,
  connectionKindOf,
  parseTableName,
  readConnectionString,
  readServerName,
} from '@millrace/shared/connections';
import type { Connection, Json } from '@millrace/shared/document';
import { type FieldEntry, parseSettings } from '@millrace/shared/fields';
import type { Evaluated } from '@millrace/shared/metadata';
import type { Value } from '@millrace/shared/types';
import * as z from 'zod';
import { soundConnectionString } from '../connectors/connection-string.ts';
import { UserError } from '../user-error.ts';

function candidateFor({ schema, editor }: FieldEntry, text: string): Json | undefined {
  if (editor === 'table') return parseTableName(text);
  if (schema instanceof z.ZodNumber) return text.trim() === '' ? undefined : Number(text);
  if (schema instanceof z.ZodBoolean) return z.stringbool().safeParse(text.trim()).data;
  return text;
}

/** A string that names no driver is for the connection's own kind of database, if it can be. */
function readFor({ kind }: Connection, text: string): ConnectionString {
  const own = readConnectionString(text.trim(), kind);
  return own?.faults.length === 0 ? own : soundConnectionString(text, readConnectionString(text.trim()) ?? own);
}

function fromConnectionString(connection: Connection, text: string): { answer: Evaluated; password?: string } {
  const { kind, settings, resets, secret } = readFor(connection, text);
  const sets = { ...resets, ...settings };
  // "Integrated Security" alone names no account that Millrace could use, so the stored login stays.
  if (sets.authentication === 'ntlm' && !sets.user) delete sets.authentication;
  const { summarize, settings: schema = z.object({}) } = connectionKindOf(kind) ?? {};
  const named = Object.entries(settings).map(([name, value]) => `${name}: ${value}`);
  const namesPlace = summarize && ('host' in settings || 'path' in settings);
  const value = namesPlace ? summarize(parseSettings(schema, sets).values) : named.join(', ');
  return { answer: { value, kind, sets }, password: secret };
}

function fromServerName({ kind }: Connection, value: string): Evaluated {
  const { settings, faults } = readServerName(kind, value);
  if (faults[0]) throw new UserError(`It gives "${value}". ${faults[0]}`);
  return { value, sets: settings };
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
  if (connection && field.name === 'connectionString') return fromConnectionString(connection, value);
  if (connection && field.name === 'host') return { answer: fromServerName(connection, value) };
  const candidate = candidateFor(field, value);
  if (candidate === undefined || !field.schema.safeParse(candidate).success)
    throw new UserError(`It gives "${value}", which ${field.label} cannot take.`);
  return { answer: { value, sets: { [field.name]: candidate } } };
}
