import type * as z from 'zod';
import type { Json, Properties } from '../document/index.ts';
import { parseSettings } from '../fields/index.ts';
import { type DataType, normalizeType, typeFault } from '../types/index.ts';
import { refuse } from './refusal.ts';

export function checkedType(type: DataType): DataType {
  const fault = typeFault(type);
  return fault ? refuse(fault) : normalizeType(type);
}

/** The properties with one changed, or with it removed when the value is undefined. */
export function withProperty(
  schema: z.ZodObject | undefined,
  properties: Properties | undefined,
  name: string,
  value: Json | undefined,
): Properties {
  const known = Object.keys(schema?.shape ?? {});
  if (!schema || !known.includes(name)) {
    refuse(`There is no property "${name}".${known.length > 0 ? ` Choose from ${known.join(', ')}.` : ''}`);
  }
  const { [name]: _, ...others } = properties ?? {};
  if (value === undefined) return others;
  const [fault] = parseSettings(schema, { [name]: value }).faults;
  return fault ? refuse(fault.message) : { ...others, [name]: value };
}
