import { UserError } from '../../../user-error.ts';

export interface DateFormat {
  /** Without a final `%z`: DuckDB would turn the offset into UTC, so it is handled apart. */
  readonly pattern: string;
  readonly hasDate: boolean;
  readonly hasTime: boolean;
  readonly hasZone: boolean;
}

const knownParts = /%(?:-?[dmyHIMSj]|[YbBaApfg%])/g;

export function splitDateFormat(format: string): DateFormat {
  const hasZone = format.endsWith('%z');
  const pattern = hasZone ? format.slice(0, -2) : format;
  const unknown = /%-?.?/.exec(pattern.replace(knownParts, ''));
  if (unknown) {
    throw new UserError(
      `The date format "${format}" has the unknown part "${unknown[0]}". Use %Y, %y, %m, %b, %B, %d, %H, %I, %p, %M, %S, %f, and %z at the end.`,
    );
  }
  return { pattern, hasZone, hasDate: /%-?[dmyYbBj]/.test(pattern), hasTime: /%-?[HIMS]/.test(pattern) };
}
