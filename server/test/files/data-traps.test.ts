import { dt } from '@millrace/shared/types';
import ExcelJS from 'exceljs';
import { describe, expect, test, vi } from 'vitest';
import { RunnableFlow } from '../run-flow.ts';
import { designedOn, inspected, readBack, writing } from './helpers.ts';

const formats = ['csv', 'xlsx', 'jsonl', 'parquet'];

describe.each(formats)('through a .%s file', (extension) => {
  const name = `out.${extension}`;

  test('Money: every amount from 0.01 to 100.00 is unchanged', async () => {
    const amounts = Array.from({ length: 10_000 }, (_, cents) => [((cents + 1) / 100).toFixed(2)]);
    expect(await readBack(name, { amount: dt('DT_NUMERIC', 9, 2) }, amounts)).toEqual(amounts);
  });

  test('Wide decimals, 64-bit integers, offsets and fractions: every digit is kept', async () => {
    const columns = {
      wide: dt('DT_NUMERIC', 21, 2),
      fine: dt('DT_NUMERIC', 38, 18),
      big: dt('DT_I8'),
      at: dt('DT_DBTIMESTAMPOFFSET', 7),
    };
    const row = [
      '12345678901234567.89',
      '25.500000000000000000',
      '9007199254740993',
      '2024-03-01 08:00:00.1234567 +05:30',
    ];
    expect(await readBack(name, columns, [row])).toEqual([row]);
  });

  test.each([
    ['Asia/Shanghai', '2023-06-30 23:59:50'],
    ['America/New_York', '2024-03-10 02:30:00'],
  ])("The process's time zone: under %s, %s is unchanged", async (zone, moment) => {
    vi.stubEnv('TZ', zone);
    expect(await readBack(name, { at: dt('DT_DBTIMESTAMP2', 0) }, [[moment]])).toEqual([[moment]]);
  });

  test('Awkward names: quotes, brackets and keywords stay names', async () => {
    const names = ['a"b', 'select', "Order Details]'); --", '<x>&'];
    const { flow, write } = writing(name, Object.fromEntries(names.map((each) => [each, dt('DT_I4')])), [[1, 2, 3, 4]]);
    await write();
    const found = await inspected(name, flow.read(name, null));
    expect([found.names, found.rows]).toEqual([names, [['1', '2', '3', '4']]]);
  });
});

test('Awkward names: two columns that differ only in case keep their own values', async () => {
  const { write } = writing('out.csv', { id: dt('DT_I4'), ID: dt('DT_I4') }, [[1, 2]]);
  expect(await write()).toBe('id,ID\n1,2\n');
  const { read } = await designedOn('in.csv', 'id,ID\n1,2\n');
  expect(await read('ID,id\n2,1\n')).toEqual([['1', '2']]);
});

test('Byte-order mark: the column is id, and auto-maps', async () => {
  const { flow, source } = await designedOn('in.csv', '\ufeffid,name\n1,Ann\n');
  const connection = flow.sqlite('CREATE TABLE t (id INTEGER, name TEXT)');
  const destination = await flow.discover(
    flow.after(source, 'databaseDestination', { connection, table: { name: 't' } }),
  );
  destination.input('Input').autoMap();
  await flow.run({ capture: false });
  expect(flow.query('SELECT id, name FROM t')).toEqual([[1, 'Ann']]);
});

test('Line break inside quotes: one row, wherever the read splits', async () => {
  // Rows of an odd length put the boundaries of the reads at every offset within a row.
  const rows = Array.from({ length: 70_000 }, () => ['1', 'a\r\nb,"é']);
  const { read, readRedirecting } = await designedOn(
    'in.csv',
    `id,text\r\n${'1,"a\r\nb,""é"\r\n'.repeat(rows.length)}`,
  );
  expect(JSON.stringify(await read())).toBe(JSON.stringify(rows));
  expect(JSON.stringify(await readRedirecting())).toBe(JSON.stringify({ rows, errors: [] }));
});

test('Doubled quotes: 6" nail is read, written and read again', async () => {
  const { flow, source, read } = await designedOn('in.csv', 'id,item\n1,"6"" nail"\n');
  flow.after(source, 'flatFileDestination', { connection: flow.file('out.csv') });
  expect(await read()).toEqual([['1', '6" nail']]);
  expect(flow.read('out.csv')).toBe('id,item\n1,"6"" nail"\n');
});

describe('Short or long row', () => {
  const text = 'a,b,c\n1,2\n3,4,5\n';

  test('by default it fails the run, naming the line', async () => {
    const { read } = await designedOn('in.csv', text);
    expect(await read()).toMatch(/line 2 of in\.csv.*2 values instead of 3/);
    expect(await read('a,b,c\n3,4,5\n1,2,3,4\n')).toMatch(/line 3 of in\.csv.*4 values instead of 3/);
  });

  test('redirected, it is an error row with its text, and the next one is intact', async () => {
    const { rows, errors } = await (await designedOn('in.csv', text)).readRedirecting();
    expect(rows).toEqual([['3', '4', '5']]);
    expect(errors).toMatchObject([{ Record: '1,2', ErrorColumn: '0' }]);
  });

  test('padded, it ends in NULL', async () => {
    const { read } = await designedOn('in.csv', text, { padShortRows: true });
    expect(await read()).toEqual([
      ['1', '2', null],
      ['3', '4', '5'],
    ]);
  });
});

test('Codes that look like numbers: suggested as text', async () => {
  const { types, rows } = await inspected('in.csv', 'zip,phone,lot\n00123,+4930123,12E3\n10115,+4930124,4E5\n');
  expect(types).toEqual(['DT_WSTR(50)', 'DT_WSTR(50)', 'DT_WSTR(50)']);
  expect(rows[0]).toEqual(['00123', '+4930123', '12E3']);
});

test('Ambiguous dates: text with a note, until the user says which', async () => {
  const { external, retype, setColumn, read } = await designedOn('in.csv', 'id,day\n1,03/04/2024\n');
  expect(external('day')).toMatchObject({ type: { kind: 'DT_WSTR' }, note: expect.stringMatching(/day or the month/) });
  retype('day', dt('DT_DBDATE'));
  expect(await read()).toMatch(/03\/04\/2024/);
  setColumn('day', 'dateFormat', '%d/%m/%Y');
  expect(await read()).toEqual([['1', '2024-04-03']]);
});

describe('A type that changes late', () => {
  const integers = `id,qty\n${'1,7\n'.repeat(50_000)}`;

  test('the suggestion sees it', async () => {
    const { types, notes } = await inspected('in.csv', `${integers}2,n/a\n`);
    expect(types).toEqual(['DT_I4', 'DT_WSTR(50)']);
    expect(notes).toEqual([expect.stringContaining('"n/a"')]);
  });

  test('a run names the line and the value', async () => {
    const { read } = await designedOn('in.csv', integers);
    expect(await read(`${integers}\n2,n/a\n`)).toMatch(/line 50003 of in\.csv, column qty, value "n\/a"/);
  });
});

test('Header-only file among several: one row', async () => {
  const flow = new RunnableFlow();
  flow.write('a.csv', 'id,name\n');
  flow.write('b.csv', 'id,name\n1,Ann\n');
  const { read, external } = await designedOn('*.csv', undefined, {}, flow);
  expect(external('id').type).toEqual(dt('DT_I4'));
  expect(await read()).toEqual([['1', 'Ann']]);
});

test('Mixed Excel column: 42 as text, or eight error rows and 42', async () => {
  const words = [...'abcdefgh'];
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet('Data').addRows([['code'], ...words.map((word) => [word]), [42]]);
  const { read, retype, readRedirecting } = await designedOn('in.xlsx', await workbook.xlsx.writeBuffer());
  expect((await read()).flat()).toEqual([...words, '42']);
  retype('code', dt('DT_I4'));
  const { rows, errors } = await readRedirecting();
  expect([rows, errors.map(({ ErrorValue }) => ErrorValue)]).toEqual([[['42']], words]);
});

test('A rename in letter case only: it runs, keeps its lineage id and offers a refresh', async () => {
  const { flow, source, read } = await designedOn('in.csv', 'id,UnitCost\n1,2.50\n');
  const { id } = flow.columnsOf(source)[1];
  expect(await read('id,unitcost\n1,2.50\n')).toEqual([['1', '2.50']]);
  await flow.discover(source);
  expect(flow.columnsOf(source)[1]).toMatchObject({ id, name: 'unitcost', type: dt('DT_NUMERIC', 18, 2) });
});

test('Unicode into a code page: the run names the character and the setting, and writes no ??', async () => {
  const { write } = writing('out.csv', { name: dt('DT_WSTR', 9) }, [['Ω李']], { encoding: 'windows-1252' });
  expect(await write()).toMatch(/cannot hold "Ω" in windows-1252\. Set Encoding/);
});
