// A program in plain JavaScript has no types to stop a misspelling, which would otherwise be ignored or saved.
import { refuse } from '@millrace/shared/editing';
import { fieldsInForce, fieldsOf } from '@millrace/shared/fields';
import { listOf } from '@millrace/shared/wording';
import * as z from 'zod';
import type { ConnectionManager, Properties } from './contract/values.ts';

export function requireOneOf(value: string, choices: readonly string[], what: string): void {
  if (!choices.includes(value)) refuse(`There is no ${what} "${value}". Choose from ${listOf(choices, Infinity)}.`);
}

export function requireKnownOptions<Options extends object>(
  options: Options,
  known: readonly (keyof Options & string)[],
): void {
  for (const name of Object.keys(options)) requireOneOf(name, known, 'option');
}

export function requireText(value: unknown, name: string): void {
  if (typeof value !== 'string') refuse(`Give the value of ${name} as text: '${value}'.`);
}

export const idOfConnection = (connection: ConnectionManager): string =>
  connection?.id ?? refuse('That is not a connection manager. Get one from addConnection, or by name from connection.');

/** Refuses a property that the others switch off, such as a key without the mode `upsert`. */
export function requireInForce(owner: string, schema: z.ZodObject, values: Properties, given: Properties): void {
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
