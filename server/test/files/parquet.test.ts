import { readFileSync } from 'node:fs';
import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { withWorkbench } from '../../src/formats/with-workbench.ts';
import { designedOn, inspected, writing } from './helpers.ts';

const parquetOf = (select) =>
  withWorkbench(async (workbench) => {
    const path = workbench.tempFile('parquet');
    await workbench.run(`COPY (${select}) TO '${path}'`);
    return readFileSync(path);
  });

test("another program's file is read with its own types, and nested values as JSON", async () => {
  const bytes = await parquetOf(`SELECT 0.5::DECIMAL(2,2) a, '00123' b, TIMESTAMPTZ '2024-03-01 08:00:00+05:30' c,
    '-inf'::DOUBLE d, [1, 2] e, {x: 'y'} f`);
  expect(await inspected('in.parquet', bytes)).toMatchObject({
    types: ['DT_NUMERIC(2,2)', 'DT_WSTR(max)', 'DT_DBTIMESTAMPOFFSET(6)', 'DT_R8', 'DT_WSTR(max)', 'DT_WSTR(max)'],
    rows: [['0.50', '00123', '2024-03-01 02:30:00 +00:00', '-Infinity', '[1,2]', '{"x":"y"}']],
  });
});

test('columns are found by name, and a value that no longer fits is named', async () => {
  const { read } = await designedOn('in.parquet', await parquetOf("SELECT 1 id, 'Ann' AS name"));
  expect(await read(await parquetOf("SELECT 'Bob' AS NAME, 2::BIGINT id"))).toEqual([['2', 'Bob']]);
  expect(await read(await parquetOf("SELECT 2.5 id, 'Bob' AS name"))).toMatch(
    /row 1 of in\.parquet, column id, value "2\.5"/,
  );
  expect(await read(await parquetOf('SELECT 1 id'))).toMatch(/no column named name/);
  expect(await read('id,name\n1,Ann\n')).toMatch(/not a complete Parquet file/);
});

test('nanoseconds past the seventh digit are not dropped in silence', async () => {
  const bytes = await parquetOf("SELECT '2024-03-01 08:00:00.123456789'::TIMESTAMP_NS AS t");
  const { rows, errors } = await (await designedOn('in.parquet', bytes)).readRedirecting();
  expect([rows, errors]).toMatchObject([[], [{ Record: '["2024-03-01 08:00:00.123456789"]' }]]);
});

test('two names that differ only in case are refused', async () => {
  expect(await writing('out.parquet', { id: dt('DT_I4'), ID: dt('DT_I4') }, []).write()).toMatch(/only in letter case/);
});

/** Written by Apache Arrow, since DuckDB cannot write these types. */
const fixture = (name) => readFileSync(new URL(`fixtures/${name}.parquet`, import.meta.url));

test.each([
  ['instants-utc', 'DT_DBTIMESTAMPOFFSET', ' +00:00'],
  ['instants-int96', 'DT_DBTIMESTAMP2', ''],
])('%s keeps seven digits of its nanoseconds, and more are a truncation', async (name, kind, offset) => {
  const { external, readRedirecting } = await designedOn('in.parquet', fixture(name));
  expect(external('at').type).toEqual(dt(kind, 7));
  const { rows, errors } = await readRedirecting();
  expect(rows.map(([, at]) => at)).toEqual([
    `2024-03-01 08:00:00.1234560${offset}`,
    `2024-03-01 08:00:00.1234567${offset}`,
    null,
    `1969-12-31 23:59:59.9999999${offset}`,
  ]);
  expect(errors).toMatchObject([{ Record: expect.stringContaining('08:00:00.123456789') }]);
});

test('INT96 reaches from the first year to the last', async () => {
  const { rows } = await (await designedOn('in.parquet', fixture('instants-int96'))).readRedirecting();
  expect([rows[0][2], rows[3][2]]).toEqual(['9999-12-31 23:59:59.9999990', '0001-01-01 00:00:00']);
});

test('a time of day keeps seven digits too', async () => {
  const { readRedirecting } = await designedOn('in.parquet', fixture('nested-instants'));
  const { rows, errors } = await readRedirecting();
  expect([rows[0][0], errors.length]).toEqual(['12:34:56.1234567', 1]);
});

test('times within a nested value keep their nanoseconds', async () => {
  const [instants] = (await (await designedOn('in.parquet', fixture('nested-instants'))).readRedirecting()).rows;
  expect(instants.slice(1)).toEqual(['{"at":"2024-03-01 08:00:00.1234567+00"}', '["2024-03-01 08:00:00.0000001+00"]']);

  const time = "'08:00:00.123456789'::TIME_NS";
  const bytes = await parquetOf(`SELECT {n: 1.5, 'a ")"': [[${time}, NULL], NULL], m: MAP {'k': {t: ${time}}}} AS v
    UNION ALL SELECT NULL`);
  expect((await inspected('in.parquet', bytes)).rows).toEqual([
    ['{"n":1.5,"a \\")\\"":[["08:00:00.123456789",null],null],"m":{"k":{"t":"08:00:00.123456789"}}}'],
    [null],
  ]);
});

test('a source that was designed with six digits is still valid, and cuts none', async () => {
  const { retype, validate, readRedirecting } = await designedOn('in.parquet', fixture('instants-utc'));
  retype('at', dt('DT_DBTIMESTAMPOFFSET', 6));
  expect((await validate(fixture('instants-utc'))).diagnostics.map(({ code }) => code)).not.toContain('metadata-stale');
  expect((await readRedirecting()).rows.map(([id]) => id)).toEqual(['1', '4']);
});
