import type { Cell, Field } from '../protocol.ts';
import type { Codec } from './codecs.ts';

export type Values = Record<string, unknown>;

/** Named, typed values: a row, or a namespace of variables. */
export interface RecordType {
  /** A plain object made from the cells from `at` on. Reading a name that it lacks throws. */
  create(cells: readonly Cell[], at: number): Values;
  /**
   * Sets one of an object's writable fields, and stores its cell among `cells`, where the writable fields start at
   * `at`. Gives the length of the cell's text.
   */
  assign(values: Values, name: string, value: unknown, cells: unknown[], at: number): number;
  /** Stores the cells of all that is given, and gives the length of their text. */
  encode(given: Values, cells: unknown[]): number;
}

export interface Wording {
  unknown(name: string): string;
  readOnly?(name: string): string;
}

/** Only the first `width` fields have cells; the others start as NULL. It runs inside the sandbox. */
export function recordType(
  fields: readonly Field[],
  width: number,
  codecOf: (field: Field) => Codec,
  wording: Wording,
): RecordType {
  const codecs = fields.map(codecOf);
  const slots: Record<string, (Codec & { readonly index: number }) | undefined> = Object.create(null);
  let writables = 0;
  for (const [at, { name, writable }] of fields.entries())
    if (writable) slots[name] = { ...(codecs[at] as Codec), index: writables++ };

  function refuse(name: string): never {
    const isKnown = fields.some((field) => field.name === name);
    throw new TypeError((isKnown && wording.readOnly?.(name)) || wording.unknown(name));
  }

  // A renamed column must not read as undefined, which `??` would quietly turn into a default.
  const strictPrototype = new Proxy(
    {},
    {
      get: (base, name) =>
        typeof name === 'symbol' || name === 'toJSON' || name in base ? Reflect.get(base, name) : refuse(name),
    },
  );

  // An object literal is by far the quickest way for QuickJS to make an object, so one is written for these fields.
  const members = fields.map(({ name }, index) => {
    const key = name === '__proto__' ? '["__proto__"]' : JSON.stringify(name);
    const cell = `cells[at + ${index}]`;
    if (index >= width) return `${key}: null`;
    return `${key}: ${codecs[index]?.read ? `(cell = ${cell}) === null ? null : read[${index}](cell)` : cell}`;
  });
  const factory = `return (cells, at, cell) => ({ __proto__: prototype, ${members.join(', ')} })`;
  const readers = codecs.map(({ read }) => read);

  return {
    create: new Function('read', 'prototype', factory)(readers, strictPrototype),
    assign(values, name, value, cells, at) {
      const slot = slots[name] ?? refuse(name);
      const cell = value === null ? null : slot.write(value);
      cells[at + slot.index] = cell;
      // What is read back has the field's own type, whichever was given.
      values[name] = slot.read && cell !== null ? slot.read(cell as string) : cell;
      return typeof cell === 'string' ? cell.length : 0;
    },
    encode(given, cells) {
      let length = 0;
      for (const name of Object.keys(given)) {
        const slot = slots[name] ?? refuse(name);
        const value = given[name];
        if (value === null || value === undefined) continue;
        const cell = slot.write(value);
        cells[slot.index] = cell;
        if (typeof cell === 'string') length += cell.length;
      }
      return length;
    },
  };
}
