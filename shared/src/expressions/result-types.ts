import {
  type DataType,
  dt,
  exactRange,
  familyOf,
  fractionDigits,
  isNumeric,
  isTemporal,
  sameType,
  type TypeKind,
  textWidth,
  totalDigits,
} from '../types/index.ts';
import { stringType } from './literals.ts';

export const isInteger = (type: DataType): boolean => familyOf(type) === 'integer';
export const isUnsigned = (type: DataType): boolean => type.kind.startsWith('DT_UI');
export const isString = ({ kind }: DataType): boolean => kind === 'DT_WSTR' || kind === 'DT_STR';
export const isBlob = ({ kind }: DataType): boolean => kind === 'DT_TEXT' || kind === 'DT_NTEXT' || kind === 'DT_IMAGE';

const mostDigits = 38;
const integersByWidth = (['DT_UI1', 'DT_I1', 'DT_UI2', 'DT_I2', 'DT_UI4', 'DT_I4', 'DT_UI8', 'DT_I8'] as const).map(
  (kind) => dt(kind),
);

function holds(outer: DataType, inner: DataType): boolean {
  return exactRange(outer).min <= exactRange(inner).min && exactRange(outer).max >= exactRange(inner).max;
}

const firstKindOf = (types: readonly DataType[], kinds: readonly TypeKind[]): TypeKind | undefined =>
  kinds.find((kind) => types.some((type) => type.kind === kind));

interface Digits {
  readonly whole: number;
  readonly scale: number;
}

function digitsOf(type: DataType): Digits {
  const { scale } = exactRange(type);
  return { whole: totalDigits(type) - scale, scale };
}

/** SQL Server's rules, except that only a quotient gives up decimals to stay within 38 digits. */
function decimalDigits(operator: string | undefined, a: Digits, b: Digits): Digits {
  if (operator === '*') return { whole: a.whole + b.whole + 1, scale: a.scale + b.scale };
  if (operator !== '/')
    return { whole: Math.max(a.whole, b.whole) + (operator ? 1 : 0), scale: Math.max(a.scale, b.scale) };
  const whole = a.whole + b.scale;
  return { whole, scale: Math.max(6, Math.min(a.scale + b.whole + b.scale + 1, mostDigits - whole)) };
}

/** The type of arithmetic on two numbers or, with no operator, the type that they share. DT_UI8 has none with a signed integer. */
export function numericResult(a: DataType, b: DataType, operator?: string): DataType | undefined {
  if (isInteger(a) && isInteger(b)) return integersByWidth.find((type) => holds(type, a) && holds(type, b));
  const float = firstKindOf([a, b], ['DT_R8', 'DT_R4']);
  if (float) return dt(float);
  if (a.kind === 'DT_CY' && b.kind === 'DT_CY') return a;
  const { whole, scale } = decimalDigits(operator, digitsOf(a), digitsOf(b));
  return dt('DT_NUMERIC', Math.min(whole + scale, mostDigits), scale);
}

function temporalResult(a: DataType, b: DataType): DataType | undefined {
  if ((familyOf(a) === 'time') !== (familyOf(b) === 'time')) return undefined;
  const kind = firstKindOf([a, b], ['DT_DBTIMESTAMPOFFSET', 'DT_DBTIMESTAMP2', 'DT_DBTIME2']) ?? 'DT_DBTIMESTAMP';
  return dt(kind, Math.max(fractionDigits(a), fractionDigits(b)));
}

/** The type in which two values meet, as the branches of a conditional or the sides of a comparison. */
export function sharedType(a: DataType, b: DataType): DataType | undefined {
  if (isString(a) && isString(b)) return stringType(Math.max(textWidth(a), textWidth(b)));
  if (sameType(a, b)) return a;
  if (isNumeric(a) && isNumeric(b)) return numericResult(a, b);
  if (isTemporal(a) && isTemporal(b)) return temporalResult(a, b);
  if (a.kind === 'DT_BYTES' && b.kind === 'DT_BYTES') return textWidth(a) > textWidth(b) ? a : b;
  return undefined;
}
