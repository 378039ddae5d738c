import * as z from 'zod';

const numbers = z.registry<{ readonly byChoice: Readonly<Record<string, number>> }>();

/** An enumeration that an expression or a configuration may also set by SSIS's number for each choice. */
export function numbered<Choice extends string>(
  byChoice: Readonly<Record<Choice, number>>,
): z.ZodEnum<{ [Each in Choice]: Each }> {
  const schema = z.enum(Object.keys(byChoice) as Choice[]);
  numbers.add(schema, { byChoice });
  return schema;
}

/** By choice. Empty for a schema that `numbered` did not make. */
export const numbersOf = (schema: z.ZodType): Readonly<Record<string, number>> => numbers.get(schema)?.byChoice ?? {};
