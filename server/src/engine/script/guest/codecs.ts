import type { Cell, Field } from '../protocol.ts';
import type { DecimalClass } from './decimal.ts';
import type { objectCodec } from './objects.ts';
import type { temporalWriter } from './temporal.ts';

/** Takes values that are not NULL into the script and out of it. */
export interface Codec {
  /** Absent where a value is its own text. */
  readonly read?: (cell: string) => unknown;
  /** Throws unless the field can hold exactly this value. */
  readonly write: (value: unknown) => Cell;
}

/** It runs inside the sandbox, so that a value is refused at the very line that sets it. */
export function defineCodecs(
  Decimal: DecimalClass,
  writeTemporal: typeof temporalWriter,
  codecOfObjects: typeof objectCodec,
  show: (value: unknown) => string,
): (field: Field) => Codec {
  function refuse({ name, typeName }: Field, value: unknown, reason: string): never {
    const text = typeof value === 'string' ? JSON.stringify(value) : show(value);
    const shown = text.length > 60 ? `${text.slice(0, 60)}…` : text;
    throw new TypeError(`${name} ${typeName} cannot hold ${shown}: ${reason}.`);
  }

  const textOf = (field: Field, value: unknown): string =>
    typeof value === 'string' ? value : refuse(field, value, 'it takes a string or null');

  function integer(field: Field): Codec {
    const [min, max] = [BigInt(field.min), BigInt(field.max)];
    const isWide = max > Number.MAX_SAFE_INTEGER;
    const [low, high] = isWide ? [0, Number.MAX_SAFE_INTEGER] : [Number(min), Number(max)];
    return {
      read: isWide ? BigInt : Number,
      write(value) {
        if (typeof value === 'number' && value >= low && value <= high && value % 1 === 0) return value;
        if (typeof value !== 'bigint' && typeof value !== 'number')
          refuse(field, value, `it takes a ${isWide ? 'bigint' : 'number'} or null`);
        // QuickJS can misorder a negative number and a negative bigint.
        const isTooLow = typeof value === 'bigint' ? value < min : value < Number(min);
        if (isTooLow || value > max) refuse(field, value, `its range is ${min} to ${max}`);
        if (typeof value === 'bigint' || Number.isSafeInteger(value)) return value.toString();
        const isWhole = Number.isInteger(value);
        return refuse(
          field,
          value,
          isWhole ? 'so large a number is not exact. Use a bigint' : 'it is not a whole number',
        );
      },
    };
  }

  function float(field: Field): Codec {
    /** Whether it is a single, or what a single prints as. */
    const isSingle = (value: number): boolean =>
      Object.is(Math.fround(value), value) ||
      [6, 7, 8, 9, 1, 2, 3, 4, 5].some((digits) => Number(Math.fround(value).toPrecision(digits)) === value);
    return {
      read: Number,
      write(value) {
        if (typeof value !== 'number') refuse(field, value, 'it takes a number or null');
        if (!Number.isFinite(value)) refuse(field, value, 'it is not a finite number');
        if (field.kind === 'DT_R4' && !isSingle(value))
          refuse(field, value, 'it would lose digits. Round it with Math.fround, or use DT_R8');
        return String(value);
      },
    };
  }

  function decimal(field: Field): Codec {
    const { scale } = field;
    const [min, max] = [new Decimal(BigInt(field.min), scale), new Decimal(BigInt(field.max), scale)];
    function parse(value: unknown): InstanceType<DecimalClass> {
      try {
        return Decimal.from(value);
      } catch {
        return refuse(field, value, 'it is not an exact decimal number');
      }
    }
    return {
      read(cell) {
        const point = cell.indexOf('.');
        return new Decimal(BigInt(cell.replace('.', '')), point < 0 ? 0 : cell.length - point - 1);
      },
      write(value) {
        const given = parse(value);
        const fitted = given.round(scale);
        if (fitted !== given && !fitted.equals(given))
          refuse(field, value, `it has more than ${scale} decimal places. Round it with round(${scale}) on a Decimal`);
        if (fitted.compare(min) < 0 || fitted.compare(max) > 0) refuse(field, value, `its range is ${min} to ${max}`);
        return fitted.toString();
      },
    };
  }

  function text(field: Field): Codec {
    const { length = Infinity } = field;
    return {
      write(value) {
        if (typeof value !== 'string') refuse(field, value, 'it takes a string or null');
        const given = value as string & { isWellFormed(): boolean };
        if (given.length > length) refuse(field, value, `it has ${given.length} characters. Widen the type`);
        return given.isWellFormed() ? given : refuse(field, value, 'it has half of a surrogate pair');
      },
    };
  }

  function binary(field: Field): Codec {
    const hex = Array.from({ length: 256 }, (_, byte) => byte.toString(16).toUpperCase().padStart(2, '0'));
    return {
      read: (cell) =>
        new Uint8Array(cell.length / 2).map((_, at) => Number.parseInt(cell.slice(2 * at, 2 * at + 2), 16)),
      write(value) {
        if (!(value instanceof Uint8Array)) refuse(field, value, 'it takes a Uint8Array or null');
        if (value.length > (field.length ?? Infinity)) refuse(field, value, `it has ${value.length} bytes`);
        return Array.from(value, (byte) => hex[byte]).join('');
      },
    };
  }

  const guid = (field: Field): Codec => ({
    write(value) {
      const digits = textOf(field, value).replace(/^\{(.*)\}$/, '$1');
      const isGuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(digits);
      return isGuid ? `{${digits.toUpperCase()}}` : refuse(field, value, 'it is not a GUID');
    },
  });

  const boolean = (field: Field): Codec => ({
    read: (cell) => cell === 'true',
    write: (value) =>
      typeof value === 'boolean' ? String(value) : refuse(field, value, 'it takes true, false or null'),
  });

  function temporal(field: Field): Codec {
    let given = '';
    const canonical = writeTemporal(field, (reason) => refuse(field, given, reason));
    return {
      write(value) {
        given = textOf(field, value);
        return canonical(given);
      },
    };
  }

  const object = (field: Field): Codec => codecOfObjects(field, (value, reason) => refuse(field, value, reason));

  const codecs = {
    boolean,
    integer,
    float,
    decimal,
    text,
    binary,
    guid,
    date: temporal,
    time: temporal,
    timestamp: temporal,
    object,
    rows: object,
  };
  return (field) => codecs[field.family](field);
}
