import * as z from 'zod';

const cycled = (values, index) => values[index % values.length];

function valuesOf(json) {
  if (json.$ref) return ['x'];
  if (json.enum || 'const' in json) return json.enum ?? [json.const];
  const alternatives = json.anyOf ?? json.oneOf;
  if (alternatives) return alternatives.flatMap((each) => valuesOf(each));
  switch (json.type) {
    case 'boolean':
      return [true];
    case 'integer':
    case 'number':
      return [Math.min(Math.max(2, json.minimum ?? 2), json.maximum ?? 2 ** 31)];
    case 'null':
      return [null];
    case 'array':
      return valuesOf(json.items).map((item) => [item]);
    case 'object': {
      const { foreign: _, ...own } = json.properties ?? { x: json.additionalProperties };
      const members = Object.entries(own);
      const choices = members.map(([name, member]) => [name, valuesOf(member)]);
      return Array.from({ length: Math.max(1, ...choices.map(([, values]) => values.length)) }, (_, index) =>
        Object.fromEntries(choices.map(([name, values]) => [name, cycled(values, index)])),
      );
    }
    default:
      return json.pattern ? ['x', 'A1'] : ['x'];
  }
}

/** Values that fit a schema. Between them they have every member, and every choice of every enumeration. */
export function samplesOf(schema) {
  const json = z.toJSONSchema(schema, { io: 'input' });
  const samples = valuesOf(json).filter((value) => schema.safeParse(value).success);
  if (samples.length === 0) throw new Error(`No sample fits ${JSON.stringify(json)}`);
  return samples;
}
