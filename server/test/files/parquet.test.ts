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
