import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBConnection } from '@duckdb/node-api';
import { dt } from '@millrace/shared/types';
import { describe, expect, test, vi } from 'vitest';
import { plainFormOf } from '../../src/engine/scalars/index.ts';
import { provePlain } from '../../src/formats/flat/prove-plain.ts';
import { RunnableFlow } from '../run-flow.ts';
import { designedOn } from './helpers.ts';

/** Gives a function that says how many files have been taken as DuckDB parsed them. */
function watchPreparsing() {
  const run = vi.spyOn(DuckDBConnection.prototype, 'run');
  return () => run.mock.calls.filter(([sql]) => sql === 'COMMIT').length;
}

/** Reads values as this type. A row delimiter of its own keeps a file from DuckDB's reader. */
async function readerOf(type, properties = {}) {
  const { read, retype } = await designedOn('in.csv', 'value,name\n1,a\n', properties);
  retype('value', type);
  return (values) => read(`value,name\n${values.map((value) => `${value},a\n`).join('')}`);
}

const cases = [
  [dt('DT_I1'), ['0', '-0', '007', '127', '-128', '"5"', ''], ['1.5', '0x10', '1_0', '1e1', '128', '""', '+1']],
  [dt('DT_UI8'), ['18446744073709551615'], ['-1', '18446744073709551616']],
  [dt('DT_NUMERIC', 5, 2), ['999.99', '-0.00', '1', '01.5'], ['1.005', '1000', '1e-3']],
  [dt('DT_NUMERIC', 2, 2), ['0.99', '-0.1', '0'], ['1.00']],
  [dt('DT_NUMERIC', 38, 1), [`${'9'.repeat(37)}.9`], ['0.05']],
  [dt('DT_CY'), ['99999999999999.9999'], ['922337203685477.5808']],
  [dt('DT_DECIMAL', 0), ['9'.repeat(28)], ['79228162514264337593543950336']],
  [dt('DT_R4'), ['0.1', '-0', '16777217', '1.00000005960464477540'], ['1e39', 'inf']],
  [dt('DT_R8'), ['0.1', '9007199254740993', '0.00000000000000000001'], ['1e-999']],
  [
    dt('DT_DBDATE'),
    ['2024-02-29', '9999-12-31', '1582-10-10'],
    ['2023-02-30', '0000-01-01', '2024-01-01 10:00', 'epoch'],
  ],
];

test.each(cases)('%j is read alike whether DuckDB parses it or not', async (type, plain, odd) => {
  const preparsed = watchPreparsing();
  const [read, readByRecord] = [await readerOf(type), await readerOf(type, { rowDelimiter: '\n' })];
  const expected = await readByRecord(plain);
  expect(expected).toHaveLength(plain.length);
  expect(await read(plain)).toEqual(expected);
  for (const value of odd) expect(await read([value]), value).toEqual(await readByRecord([value]));
  expect(preparsed()).toBe(1);
});

describe('a file of plain numbers', () => {
  const many = Array.from({ length: 30_000 }, (_, index) => `${index},"a\r\n,1.5,""b"""\r\n`).join('');

  test('is parsed by DuckDB, whatever its text, byte-order mark and line ends', async () => {
    const preparsed = watchPreparsing();
    const { read } = await designedOn('in.csv', 'id,name\n1,Ann Smith\n');
    const rows = await read(`\uFEFFid,name\r\n${many}\r\n,\r\n7,é`);
    expect([rows.length, rows[0], rows.at(-1)]).toEqual([30_001, ['0', 'a\r\n,1.5,"b"'], ['7', 'é']]);
    expect(preparsed()).toBe(1);
  });

  test('fails on an odd value in its very last line', async () => {
    const { read } = await designedOn('in.csv', 'id,name\n1,Ann Smith\n');
    expect(await read(`id,name\r\n${many}1.5,x`)).toMatch(/line 60002 of in\.csv.*"1\.5".*has decimals/s);
  });

  test.each(['"', ''])('may have 500 columns, with the qualifier %j', async (qualifier) => {
    const row = Array.from({ length: 500 }, (_, index) => index).join();
    const path = join(new RunnableFlow().folder, 'wide.csv');
    const shape = { delimiter: ',', qualifier, skip: 0, forms: Array(500).fill(plainFormOf(dt('DT_NUMERIC', 9, 2))) };
    writeFileSync(path, `${row}\n`.repeat(100));
    await expect(provePlain(path, shape, new AbortController().signal)).resolves.toBe(0);
    appendFileSync(path, `${row}.001`);
    await expect(provePlain(path, shape, new AbortController().signal)).rejects.toThrow('not plainly spelled');
  });

  test("follows its column's own spelling, and its locale", async () => {
    const own = await designedOn('in.csv', 'price;name\n1.000;a\n');
    own.retype('price', dt('DT_NUMERIC', 9, 3));
    own.setColumn('price', 'decimalSeparator', ',');
    own.setColumn('price', 'groupSeparator', '.');
    expect(await own.read()).toEqual([['1000.000', 'a']]);
    const german = await readerOf(dt('DT_NUMERIC', 9, 3), { conversion: 'cast', locale: 'de-DE' });
    expect(await german(['1.000'])).toEqual([['1000.000', 'a']]);
  });

  test('can be one among others that are not, and each row is kept once and located', async () => {
    const flow = new RunnableFlow();
    const files = { 1: 'id,name\n1,a\n', 2: 'name,id\nb, 2\n', 3: 'name,id\nc,3\n', 4: 'id,name\n4.0,d\n' };
    for (const [name, text] of Object.entries(files)) flow.write(`in/${name}.csv`, text);
    const { read, retype } = await designedOn('in/*.csv', undefined, {}, flow);
    retype('id', dt('DT_I4'));
    expect((await read()).map(String)).toEqual(['1,a', '2,b', '3,c', '4,d']);
    flow.write('in/5.csv', 'id,name\n5,e\n0x6,f\n');
    expect(await read()).toMatch(/line 3 of 5\.csv.*"0x6"/s);
  });
});
