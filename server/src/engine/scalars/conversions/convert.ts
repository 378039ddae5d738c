import type { ConversionRules } from '@millrace/shared/plan';
import { type DataType, familyOf, formatType, sameType, type TypeFamily } from '@millrace/shared/types';
import { literalOf } from '../carriers.ts';
import { invalid } from '../failures.ts';
import type { Steps, Term } from '../steps.ts';
import { binaryToBinary, binaryToFixed, binaryToText, fixedToBinary, textToBinary } from './binary.ts';
import type { Conversion, Converter } from './conversion.ts';
import { textToBoolean, textToExact, textToFloat, textToGuid } from './from-text.ts';
import { numberToTemporal, temporalAsNumber, temporalToTemporal } from './moments.ts';
import { booleanToNumber, exactToExact, exactToFloat, floatToExact, floatToFloat, numberToBoolean } from './numbers.ts';
import { textToTemporal } from './read-moment.ts';
import { textToText, valueToText } from './to-text.ts';

type Group = 'boolean' | 'exact' | 'float' | 'text' | 'binary' | 'guid' | 'temporal';
type Table = Partial<Record<Group, Partial<Record<Group, Converter>>>>;

const groups: Readonly<Record<TypeFamily, Group>> = {
  boolean: 'boolean',
  integer: 'exact',
  decimal: 'exact',
  float: 'float',
  text: 'text',
  binary: 'binary',
  guid: 'guid',
  date: 'temporal',
  time: 'temporal',
  timestamp: 'temporal',
};

/** Rows are the value's group, columns the target's. */
const always: Table = {
  boolean: { exact: booleanToNumber, float: booleanToNumber, text: valueToText },
  exact: { boolean: numberToBoolean, exact: exactToExact, float: exactToFloat, text: valueToText },
  float: { boolean: numberToBoolean, exact: floatToExact, float: floatToFloat, text: valueToText },
  text: {
    boolean: textToBoolean,
    exact: textToExact,
    float: textToFloat,
    text: textToText,
    binary: textToBinary,
    guid: textToGuid,
    temporal: textToTemporal,
  },
  binary: { binary: binaryToBinary, text: binaryToText },
  guid: { text: valueToText },
  temporal: { temporal: temporalToTemporal, text: valueToText },
};

function temporalToNumber(value: Term, { steps, to, ...rules }: Conversion): string {
  const { sql, type } = temporalAsNumber(value);
  return convert(steps, steps.term(sql, type), to, rules).sql;
}

function booleanToTemporal(value: Term, conversion: Conversion): string {
  return numberToTemporal(convert(conversion.steps, value, { kind: 'DT_I4' }, conversion), conversion);
}

/** These give a value another meaning, so only a cast may ask for them. `canCast` says which kinds it may ask for. */
const castsOnly: Table = {
  boolean: { temporal: booleanToTemporal },
  exact: { temporal: numberToTemporal, binary: fixedToBinary },
  float: { temporal: numberToTemporal },
  binary: { exact: binaryToFixed, float: binaryToFixed, guid: binaryToFixed },
  guid: { binary: fixedToBinary },
  temporal: { boolean: temporalToNumber, exact: temporalToNumber, float: temporalToNumber },
};

export function convert(steps: Steps, value: Term, to: DataType, rules: ConversionRules = { style: 'cast' }): Term {
  if (sameType(value.type, to)) return value;
  const [row, column] = [groups[familyOf(value.type)], groups[familyOf(to)]];
  const converter = always[row]?.[column] ?? (rules.style === 'cast' ? castsOnly[row]?.[column] : undefined);
  if (converter && value.constant !== null) return steps.term(converter(value, { ...rules, steps, to }), to);
  if (!converter) {
    const reason = `${formatType(value.type)} cannot be converted to ${formatType(to)}.`;
    steps.check(`${value.sql} IS NOT NULL`, invalid(reason, value));
  }
  return { sql: steps.given(literalOf(to, null)), type: to, constant: null };
}
