import type { DescribedColumn } from '@millrace/shared/metadata';
import { type DataType, exactRange, familyOf, type Value } from '@millrace/shared/types';
import { RowRefusal } from '../driver.ts';
import { convertsNumbers, realDigits } from './types.ts';

/** A value in one of SQLite's five storage classes. Any column can hold any of them. */
export type Stored = null | bigint | number | string | Uint8Array;

function withoutExponent(number: number): string {
  const text = String(number);
  return text.includes('e')
    ? number.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 })
    : text;
}

/** Arithmetic on REALs leaves noise, as in 0.1 + 0.2. SQLite itself shows 15 digits, and the rest is that noise. */
function decimalOf(real: number, scale: number): string {
  const text = withoutExponent(real);
  const fraction = text.split('.')[1] ?? '';
  return fraction.length <= scale ? text : withoutExponent(Number(real.toPrecision(realDigits)));
}

/** A value that does not suit the type is passed on as it is, here and below, for the engine to flag. */
export function canonicalNumber(type: DataType): (stored: number | bigint) => string {
  const family = familyOf(type);
  if (family === 'boolean')
    return (stored) => (stored === 0n || stored === 1n ? String(stored === 1n) : String(stored));
  if (family !== 'decimal' && family !== 'integer') return String;
  const { scale } = exactRange(type);
  return (stored) => (typeof stored === 'number' ? decimalOf(stored, scale) : String(stored));
}

export function canonicalText(type: DataType): (stored: string) => string {
  switch (familyOf(type)) {
    case 'guid':
      return (stored) => stored.replace(/^\{?([\da-f-]{36})\}?$/i, (_, id: string) => `{${id.toUpperCase()}}`);
    case 'timestamp':
      return (stored) =>
        stored
          .replace(/^(\d{4}-\d\d-\d\d)T/, '$1 ')
          .replace(/(?<=\d)Z$/, '+00:00')
          .replace(/(?<=\d)[+-]\d\d:\d\d$/, ' $&');
    default:
      return String;
  }
}

function exactNumber(value: string, { name, nativeType }: Partial<DescribedColumn>): Stored {
  const whole = /^(-?\d+)(\.0*)?$/.exec(value)?.[1];
  if (whole !== undefined && BigInt.asIntN(64, BigInt(whole)) === BigInt(whole)) return BigInt(whole);
  const digits = value.replace(/\D/g, '').replace(/^0+|0+$/g, '').length;
  if (digits <= realDigits && value.length < 300) return Number(value);
  if (nativeType === undefined || !convertsNumbers(nativeType)) return value;
  throw new RowRefusal(
    `SQLite would round ${value} to ${realDigits} digits in the ${nativeType} column ${name}. Declare the column as DECIMAL_TEXT or TEXT.`,
    'truncation',
    name,
  );
}

/** A type's name that SQLite does not know, such as STRING or JSON, makes it store `00123` as 123. */
function textAmongNumbers(value: string, { name, nativeType }: Partial<DescribedColumn>): string {
  const looksNumeric = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(value);
  if (!looksNumeric || String(Number(value)) === value) return value;
  throw new RowRefusal(
    `SQLite would turn the text "${value}" into a number in the ${nativeType} column ${name}. Declare the column as TEXT.`,
    'conversion',
    name,
  );
}

/** Turns canonical text into what SQLite stores, and refuses a value that SQLite would change. */
export function writerFor(column: Pick<DescribedColumn, 'type'> & Partial<DescribedColumn>): (value: Value) => Stored {
  const family = familyOf(column.type);
  const keepsText = /CHAR|CLOB|TEXT/i.test(column.nativeType ?? '');
  const turnsIntoNumbers = family === 'text' && convertsNumbers(column.nativeType ?? '');
  return (value) => {
    if (value === null || keepsText) return value;
    switch (family) {
      case 'boolean':
        return value === 'true' ? 1n : 0n;
      case 'integer':
      case 'decimal':
        return exactNumber(value, column);
      case 'float':
        if (Number.isNaN(Number(value)))
          throw new RowRefusal('SQLite would store NaN as NULL.', 'conversion', column.name);
        return Number(value);
      case 'binary':
        return Buffer.from(value, 'hex');
      case 'guid':
        return value.replace(/[{}]/g, '').toLowerCase();
      default:
        return turnsIntoNumbers ? textAmongNumbers(value, column) : value;
    }
  };
}
