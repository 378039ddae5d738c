import type { Field } from '../protocol.ts';
import type { Codec } from './codecs.ts';

/** For an Object variable, whose cell is JSON. It runs inside the sandbox. */
export function objectCodec(field: Field, refuse: (value: unknown, reason: string) => never): Codec {
  /** What the script last set. It reads that very object back, and so may go on filling it. */
  let held: { readonly value: unknown } | undefined;

  // As in a data flow, a misspelled column must not read as undefined.
  const strictRow = new Proxy(
    {},
    {
      get(base, name) {
        if (typeof name === 'symbol' || name === 'toJSON' || name in base) return Reflect.get(base, name);
        throw new TypeError(`The rows of ${field.name} have no column ${name}.`);
      },
    },
  );

  function freeze(value: unknown): void {
    if (typeof value !== 'object' || value === null) return;
    for (const member of Object.values(Object.freeze(value))) freeze(member);
  }

  /** `this[key]` is the member itself, and `json` what its own toJSON has made of it. */
  function exactly(this: Record<string, unknown>, key: string, json: unknown): unknown {
    const member = this[key];
    const kind = Object.prototype.toString.call(member).slice(8, -1);
    if (kind === 'BigInt') return String(member);
    if (kind === 'Number' && !Number.isFinite(member)) refuse(member, 'it is not a finite number');
    if (['Null', 'Undefined', 'Boolean', 'Number', 'String', 'Array', 'Object'].includes(kind)) return json;
    return refuse(member, `JSON has no ${kind}. Use text, a list or a plain object`);
  }

  return {
    read(cell) {
      if (held) return held.value;
      const value = JSON.parse(cell);
      if (field.family === 'rows') for (const row of value) Object.setPrototypeOf(row, strictRow);
      if (!field.writable) freeze(value);
      return value;
    },
    write(value) {
      const cell = JSON.stringify(value, exactly) ?? refuse(value, 'it takes a JSON value or null');
      held = { value };
      return cell;
    },
  };
}
