import { type DataType, exactRange, familyOf } from '@millrace/shared/types';

function plainDecimal(type: DataType): string {
  const { max, scale } = exactRange(type);
  // A carrier may be wider than its type, so only as many digits as always fit.
  const digits = String(max + 1n).length - 1 - scale;
  return `-?${digits > 0 ? `\\d{1,${digits}}` : '0'}${scale > 0 ? `(?:\\.\\d{1,${scale}})?` : ''}`;
}

/** A pattern of text that DuckDB either refuses, or reads as the type's carrier just as a conversion would. */
export function plainFormOf(type: DataType): string {
  switch (familyOf(type)) {
    case 'integer':
      return `${exactRange(type).min < 0n ? '-?' : ''}\\d+`;
    case 'decimal':
      return plainDecimal(type);
    case 'float':
      return '-?\\d{1,20}(?:\\.\\d{1,20})?';
    case 'date':
      return '[1-9]\\d\\d\\d-\\d\\d-\\d\\d';
    default:
      throw new Error(`${type.kind} has no plain form.`);
  }
}
