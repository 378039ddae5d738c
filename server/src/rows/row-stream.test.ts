import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowStreamFromCsv, rowStreamOf } from './row-stream.ts';

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

const csvOf = async (rows) => Buffer.concat(await collect(rowStreamOf(rows).csv()));

async function rowsOf(bytes, chunkSize) {
  const stream = rowStreamFromCsv(async function* () {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  });
  return (await collect(stream.batches())).flat();
}

test('NULL is an empty field, and the empty string is a pair of quotes', async () => {
  expect(String(await csvOf([[null, '', 'a,"b"\n']]))).toBe(',"","a,""b""\n"\n');
});

test('rows whose only value is NULL are kept', async () => {
  const rows = [[null], [null], [''], [null]];
  expect(await rowsOf(await csvOf(rows), 1)).toEqual(rows);
});

test('any rows survive CSV, wherever the bytes are cut', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '"', ',', '\n', '\r', '\\', '.', '\uFEFF', '李', '🙂') });
  const rows = fc.array(fc.array(fc.option(text), { minLength: 1 }));
  await fc.assert(
    fc.asyncProperty(rows, fc.integer({ min: 1, max: 20 }), async (rows, chunkSize) => {
      expect(await rowsOf(await csvOf(rows), chunkSize)).toEqual(rows);
    }),
  );
});

test('a stream that breaks off inside a row is an error', async () => {
  await expect(rowsOf(Buffer.from('1,a\n2,"b'), 4)).rejects.toThrow('middle of a row');
});
