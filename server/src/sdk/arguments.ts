// A program in plain JavaScript has no types to stop a misspelling, which would otherwise be ignored or saved.
import type { ExpressionOwner } from '@millrace/shared/analysis';
import { refuse, type Transaction } from '@millrace/shared/editing';
import { fieldsInForce, fieldsOf } from '@millrace/shared/fields';
import { listOf } from '@millrace/shared/wording';
import * as z from 'zod';
import type { Expressions, GivenProperties, Properties } from './contract/values.ts';

export function requireOneOf(value: string, choices: readonly string[], what: string): void {
  if (!choices.includes(value)) refuse(`There is no ${what} "${value}". Choose from ${listOf(choices, Infinity)}.`);
}

export function requireKnownOptions(options: object, known: readonly string[]): void {
  for (const name of Object.keys(options)) requireOneOf(name, known, 'option');
}

export function requireText(value: unknown, name: string): void {
  if (typeof value !== 'string') refuse(`Give the value of ${name} as text: '${value}'.`);
}

/** The members of a part of the document that are given by their own names. A new one is among them at once. */
export const settingNamesOf = ({ shape }: z.ZodObject, others: readonly string[]): string[] =>
  Object.keys(shape).filter((name) => !['foreign', 'inert', 'propertyExpressions', ...others].includes(name));

/** Refuses members that do not fit their schema, and leaves out those that are off or undefined. */
export function checked<Schema extends z.ZodObject>(schema: Schema, members: object): z.output<Schema> {
  const kept = Object.entries(members).filter(([, value]) => value !== undefined && value !== false);
  const parsed = schema.safeParse(Object.fromEntries(kept));
  return parsed.success
    ? parsed.data
    : refuse(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`).join(' '));
}

export function setExpressions(edit: Transaction, owner: ExpressionOwner, expressions: Expressions = {}): void {
  for (const [name, expression] of Object.entries(expressions)) {
    if (expression !== undefined) requireText(expression, name);
    edit.setPropertyExpression(owner, name, expression);
  }
}

/** Refuses a property that the others switch off, such as a key without the mode `upsert`. */
export function requireInForce(owner: string, schema: z.ZodObject, values: Properties, given: GivenProperties): void {
  const applies = (name: string, change?: Properties): boolean =>
    fieldsInForce(schema, { ...values, ...change }).some((field) => field.name === name);
  const choices = fieldsOf(schema).flatMap(({ name, schema: member }) =>
    member instanceof z.ZodEnum ? member.options.map((option) => ({ name, option })) : [],
  );
  for (const { name } of fieldsOf(schema)) {
    if (given[name] === undefined || applies(name)) continue;
    const choice = choices.find((each) => applies(name, { [each.name]: each.option }));
    if (choice) refuse(`${owner} would ignore "${name}". Set "${choice.name}" to "${choice.option}", or leave it out.`);
  }
}
