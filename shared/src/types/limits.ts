import { type DataType, familyOf } from './data-type.ts';
import type { TypeKind } from './kinds.ts';

/** Every value of an exact numeric type is a whole number from `min` to `max`, divided by 10^scale. */
interface ExactRange {
  readonly min: bigint;
  readonly max: bigint;
  readonly scale: number;
}

const signed = (bits: bigint, scale = 0): ExactRange => ({
  min: -(2n ** (bits - 1n)),
  max: 2n ** (bits - 1n) - 1n,
  scale,
});
const unsigned = (bits: bigint): ExactRange => ({ min: 0n, max: 2n ** bits - 1n, scale: 0 });
const symmetric = (max: bigint, scale: number): ExactRange => ({ min: -max, max, scale });

const fixedRanges: Partial<Record<TypeKind, ExactRange>> = {
  DT_I1: signed(8n),
  DT_I2: signed(16n),
  DT_I4: signed(32n),
  DT_I8: signed(64n),
  DT_UI1: unsigned(8n),
  DT_UI2: unsigned(16n),
  DT_UI4: unsigned(32n),
  DT_UI8: unsigned(64n),
  DT_CY: signed(64n, 4),
};

/** For the integer and decimal families. */
export function exactRange(type: DataType): ExactRange {
  const scale = type.scale ?? 0;
  if (type.kind === 'DT_DECIMAL') return symmetric(2n ** 96n - 1n, scale);
  return fixedRanges[type.kind] ?? symmetric(10n ** BigInt(type.precision ?? 38) - 1n, scale);
}

/** Whether the text is, as it stands, the canonical form of one of an integer type's values. */
export function isCanonicalInteger(type: DataType, text: string | null): boolean {
  if (familyOf(type) !== 'integer' || text === null || !/^(0|-?[1-9]\d{0,19})$/.test(text)) return false;
  const { min, max } = exactRange(type);
  return BigInt(text) >= min && BigInt(text) <= max;
}

/** The digits of an integer or decimal type's largest value, its fraction included. */
export const totalDigits = (type: DataType): number => exactRange(type).max.toString().length;

/** The digits of a second that a time or timestamp type keeps. */
export function fractionDigits(type: DataType): number {
  if (type.kind === 'DT_DBTIME' || type.kind === 'DT_DBDATE') return 0;
  return type.scale ?? 3;
}

const firstYears: Partial<Record<TypeKind, number>> = { DT_DATE: 100, DT_FILETIME: 1601, DT_DBTIMESTAMP: 1753 };

/** Every date type ends with the year 9999. */
export const firstYear = (type: DataType): number => firstYears[type.kind] ?? 1;

/** The length of the longest value in canonical text; infinite for the unbounded types. */
export function textWidth(type: DataType): number {
  const fraction = fractionDigits(type) === 0 ? 0 : fractionDigits(type) + 1;
  switch (familyOf(type)) {
    case 'boolean':
      return 'false'.length;
    case 'integer':
    case 'decimal': {
      const { min, scale } = exactRange(type);
      return Math.max(totalDigits(type), scale + 1) + Number(min < 0n) + Number(scale > 0);
    }
    case 'float':
      return type.kind === 'DT_R4' ? 17 : 25;
    case 'text':
      return type.length ?? Infinity;
    case 'binary':
      return 2 * (type.length ?? Infinity);
    case 'guid':
      return 38;
    case 'date':
      return 10;
    case 'time':
      return 8 + fraction;
    case 'timestamp':
      return 19 + fraction + (type.kind === 'DT_DBTIMESTAMPOFFSET' ? ' +00:00'.length : 0);
  }
}
