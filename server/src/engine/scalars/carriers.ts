import { type DataType, exactRange, familyOf, type TypeKind, totalDigits, type Value } from '@millrace/shared/types';
import { quoteText } from '../sql.ts';
import { hasOffset, ticksAtMilliseconds, ticksPerDay, ticksPerMinute, withOffset } from './ticks.ts';

const nativeCarriers: Partial<Record<TypeKind, string>> = {
  DT_BOOL: 'BOOLEAN',
  DT_I1: 'TINYINT',
  DT_I2: 'SMALLINT',
  DT_I4: 'INTEGER',
  DT_I8: 'BIGINT',
  DT_UI1: 'UTINYINT',
  DT_UI2: 'USMALLINT',
  DT_UI4: 'UINTEGER',
  DT_UI8: 'UBIGINT',
  DT_R4: 'FLOAT',
  DT_R8: 'DOUBLE',
  DT_BYTES: 'BLOB',
  DT_IMAGE: 'BLOB',
  DT_GUID: 'UUID',
  DT_DBDATE: 'DATE',
  DT_DBTIMESTAMPOFFSET: 'HUGEINT',
};

export const scaleOf = (type: DataType): number => exactRange(type).scale;

/** The DuckDB type that holds a type's values. `ticks.ts` explains those of times and timestamps. */
export function carrierOf(type: DataType): string {
  if (familyOf(type) === 'text') return 'VARCHAR';
  if (familyOf(type) === 'decimal') return `DECIMAL(${totalDigits(type)},${scaleOf(type)})`;
  return nativeCarriers[type.kind] ?? 'BIGINT';
}

/** The constant `unscaled` / 10^scale, in the carrier of an integer or decimal type. */
export function exactLiteral(type: DataType, unscaled: bigint): string {
  const scale = scaleOf(type);
  const digits = (unscaled < 0n ? -unscaled : unscaled).toString().padStart(scale + 1, '0');
  const magnitude = scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  return `'${unscaled < 0n ? '-' : ''}${magnitude}'::${carrierOf(type)}`;
}

const canonicalMoment = /^(\d{4}-\d\d-\d\d)? ?(\d\d:\d\d:\d\d)?(?:\.(\d{1,7}))?(?: ([+-])(\d\d):(\d\d))?$/;

function temporalLiteral(type: DataType, value: string): string {
  const parts = canonicalMoment.exec(value);
  if (!parts) throw new Error(`${value} is not the canonical text of a ${type.kind}.`);
  const [, date = '0001-01-01', time = '00:00:00', fraction = '', sign = '+', hours = 0, minutes = 0] = parts;
  const ticks = ticksAtMilliseconds(Date.parse(`${date}T${time}Z`)) + BigInt(fraction.padEnd(7, '0'));
  if (!hasOffset(type)) return `${familyOf(type) === 'time' ? ticks % ticksPerDay : ticks}::BIGINT`;
  const offset = BigInt(`${sign}${Number(hours) * 60 + Number(minutes)}`);
  return withOffset(`${ticks - offset * ticksPerMinute}`, `${offset}`);
}

/** The value must be canonical text of the type. Other text needs a conversion, which can mark it. */
export function literalOf(type: DataType, value: Value): string {
  if (value === null) return `NULL::${carrierOf(type)}`;
  switch (familyOf(type)) {
    case 'time':
    case 'timestamp':
      return temporalLiteral(type, value);
    case 'binary':
      return `unhex(${quoteText(value)})`;
    default:
      return `${quoteText(value)}::${carrierOf(type)}`;
  }
}
