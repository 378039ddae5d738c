import type { Value } from '@millrace/shared/types';

/** What TDS says about a value's type, under tedious's names. */
interface WireType {
  readonly name: string;
  readonly scale?: number;
}

function unsigned(bytes: Buffer): bigint {
  let value = 0n;
  for (let at = bytes.length - 1; at >= 0; at--) value = (value << 8n) | BigInt(bytes.readUInt8(at));
  return value;
}

function scaled(units: bigint, scale: number): string {
  const digits = (units < 0n ? -units : units).toString().padStart(scale + 1, '0');
  const text = scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  return units < 0n ? `-${text}` : text;
}

/** The high half comes first. */
const moneyUnits = (bytes: Buffer): bigint =>
  bytes.length === 4
    ? BigInt(bytes.readInt32LE())
    : (BigInt(bytes.readInt32LE()) << 32n) | BigInt(bytes.readUInt32LE(4));

const secondsPerDay = 86_400;
const daysBefore1970 = 719_162;

/** A time of day, then optionally a day, then optionally the minutes by which local time is ahead of those two. */
function temporal(bytes: Buffer, scale: number, parts: 'time' | 'timestamp' | 'offset'): string {
  const timeLength = bytes.length - { time: 0, timestamp: 3, offset: 5 }[parts];
  const ticks = bytes.readUIntLE(0, timeLength);
  const days = parts === 'time' ? 0 : bytes.readUIntLE(timeLength, 3) - daysBefore1970;
  const offset = parts === 'offset' ? bytes.readInt16LE(timeLength + 3) : 0;

  // Only whole seconds go through a Date, which serves as a calendar.
  const fraction = ticks % 10 ** scale;
  const seconds = days * secondsPerDay + (ticks - fraction) / 10 ** scale + offset * 60;
  const calendar = new Date(seconds * 1000).toISOString();
  const time = calendar.slice(11, 19) + (fraction === 0 ? '' : `.${String(fraction).padStart(scale, '0')}`);
  if (parts === 'time') return time;
  const timestamp = `${calendar.slice(0, 10)} ${time}`;
  if (parts === 'timestamp') return timestamp;
  return `${timestamp} ${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16)}`;
}

/** The fewest digits that read back as the same single-precision number. */
function real(value: number): string {
  let digits = 6;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

/** The types that a sql_variant can hold and that need more than their value's plain text, by TDS id. */
const variantTypes: Readonly<Record<number, string>> = {
  36: 'UniqueIdentifier',
  40: 'Date',
  41: 'Time',
  42: 'DateTime2',
  43: 'DateTimeOffset',
  59: 'Real',
  60: 'Money',
  106: 'DecimalN',
  108: 'NumericN',
  122: 'SmallMoney',
};

/** For a value that tedious has decoded without loss. */
export function plainText(value: unknown): Value {
  if (value === null || typeof value === 'string') return value;
  if (value instanceof Date) return value.toISOString().slice(0, 23).replace('T', ' ').replace('.000', '');
  return Buffer.isBuffer(value) ? value.toString('hex').toUpperCase() : String(value);
}

const prefixLengths: Readonly<Record<string, number>> = { Money: 0, SmallMoney: 0, Real: 0, Variant: 4 };

function fromData({ name, scale = 0 }: WireType, data: Buffer, decoded: unknown): Value {
  switch (name) {
    case 'DecimalN':
    case 'NumericN':
      return scaled(unsigned(data.subarray(1)) * (data[0] === 1 ? 1n : -1n), scale);
    case 'Money':
    case 'SmallMoney':
    case 'MoneyN':
      return scaled(moneyUnits(data), 4);
    case 'Real':
    case 'FloatN':
      return data.length === 4 ? real(data.readFloatLE()) : String(decoded);
    case 'Time':
      return temporal(data, scale, 'time');
    case 'DateTime2':
      return temporal(data, scale, 'timestamp');
    case 'DateTimeOffset':
      return temporal(data, scale, 'offset');
    case 'Date':
      return plainText(decoded)?.slice(0, 10) ?? null;
    case 'UniqueIdentifier':
      return `{${decoded}}`;
    case 'Variant': {
      // A type id, a count of property bytes, the properties (a scale comes last), and the value.
      const start = 2 + data.readUInt8(1);
      const held = { name: variantTypes[data.readUInt8(0)] ?? '', scale: data.readUInt8(start - 1) };
      return fromData(held, data.subarray(start), decoded);
    }
    default:
      return plainText(decoded);
  }
}

/**
 * Canonical text for a value, given its bytes in a row and what tedious made of them. tedious turns decimals and money
 * into doubles, and drops offsets, so those are read again from the bytes.
 */
export function canonicalText(type: WireType, bytes: Buffer, decoded: unknown): Value {
  return decoded === null ? null : fromData(type, bytes.subarray(prefixLengths[type.name] ?? 1), decoded);
}
