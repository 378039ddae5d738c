import type { ScopeVariable } from '../expressions/index.ts';
import { type DataType, fit, formatType } from '../types/index.ts';

/** Why a variable can hold no value of this type, if that is so. A value that merely might not fit is checked in the run. */
export function assignmentFault(from: DataType, { name, type }: ScopeVariable): string | undefined {
  if (fit(from, type).risk !== 'unrelated') return undefined;
  return `The expression gives a ${formatType(from)}, but ${name} is a ${formatType(type)}. Add a cast, or change the variable's type.`;
}
