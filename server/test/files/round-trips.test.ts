import { dt, typeKinds, unboundedText } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { RunnableFlow } from '../run-flow.ts';
import { designedOn, readBack, writing } from './helpers.ts';

const awkwardTexts = ['', ' a,"b";\t\r\n\\ _x000D_ ', '=1+1 \u{1F600} \ufeff\u0001<&>'];

/** For each kind: its type, and three values that reach its limits. */
const cases = [
  [dt('DT_BOOL'), 'true', 'false', 'true'],
  [dt('DT_I1'), '-128', '127', '0'],
  [dt('DT_I2'), '-32768', '32767', '0'],
  [dt('DT_I4'), '-2147483648', '2147483647', '0'],
  [dt('DT_I8'), '-9223372036854775808', '9223372036854775807', '999999999999999'],
  [dt('DT_UI1'), '0', '255', '1'],
  [dt('DT_UI2'), '0', '65535', '1'],
  [dt('DT_UI4'), '0', '4294967295', '1'],
  [dt('DT_UI8'), '0', '18446744073709551615', '1'],
  [dt('DT_R4'), '0.1', '3.4028235e+38', 'NaN'],
  [dt('DT_R8'), '0.30000000000000004', '5e-324', '-Infinity'],
  [dt('DT_CY'), '-922337203685477.5808', '922337203685477.5807', '0.0001'],
  [
    dt('DT_DECIMAL', 28),
    '7.9228162514264337593543950335',
    '-0.0000000000000000000000000001',
    '0.0000001000000000000000000000',
  ],
  [dt('DT_NUMERIC', 38, 38), `0.${'9'.repeat(38)}`, `-0.${'0'.repeat(37)}1`, `0.5${'0'.repeat(37)}`],
  [dt('DT_STR', 20, 1252), 'é€', '00123', 'true'],
  [dt('DT_WSTR', 50), ...awkwardTexts],
  [dt('DT_TEXT', 1252), 'x'.repeat(9000), '-', 'NULL'],
  [dt('DT_NTEXT'), '李'.repeat(5000), '\ufeffa', '"'],
  [dt('DT_BYTES', 4), '00FF', '', '1234'],
  [dt('DT_IMAGE'), 'AB'.repeat(9000), '00', '1E10'],
  [dt('DT_GUID'), ...['6F9619FF', '00000000', 'FFFFFFFF'].map((start) => `{${start}-8B86-D011-B42D-00C04FC964FF}`)],
  [dt('DT_DATE'), '0100-01-01 00:00:00', '9999-12-31 23:59:59', '1899-12-30 12:00:00'],
  [dt('DT_DBDATE'), '0001-01-01', '9999-12-31', '1900-03-01'],
  [dt('DT_DBTIME'), '00:00:00', '23:59:59', '12:00:00'],
  [dt('DT_DBTIME2', 7), '00:00:00.0000001', '23:59:59.9999999', '08:00:00.1230000'],
  [dt('DT_DBTIMESTAMP'), '1753-01-01 00:00:00', '9999-12-31 23:59:59.997', '2024-02-29 00:00:00.001'],
  [dt('DT_DBTIMESTAMP2', 7), '0001-01-01 00:00:00', '9999-12-31 23:59:59.9999999', '2024-03-01 08:00:00.5000000'],
  [
    dt('DT_DBTIMESTAMPOFFSET', 7),
    '2024-03-01 08:00:00.1234567 +05:30',
    '2024-03-01 00:00:00 -14:00',
    '0001-01-02 00:00:00 +00:00',
  ],
  [dt('DT_FILETIME'), '1601-01-01 00:00:00', '9999-12-31 23:59:59.999', '1970-01-01 00:00:00'],
];
const columns = Object.fromEntries(cases.map(([type]) => [type.kind, type]));
const rows = [
  ...[1, 2, 3].map((at) => cases.map((values) => values[at])),
  cases.map((_, at) => (at === 0 ? 'true' : null)),
];

test('the cases cover every kind', () => {
  expect(Object.keys(columns)).toEqual(typeKinds);
});

test.each([
  ['out.csv', {}],
  [
    'out.txt',
    {
      written: { delimiter: '~|', qualifyAll: true, encoding: 'utf-16le', byteOrderMark: true },
      read: { delimiter: '~|', encoding: 'utf-16le' },
    },
  ],
  ['out.xlsx', {}],
  ['out.jsonl', {}],
  ['out.json', { written: { format: 'array' } }],
  ['out.parquet', { written: { sevenDigitTimestamps: 'text' } }],
])('every type comes back exactly from %s', async (name, properties) => {
  expect(await readBack(name, columns, rows, properties)).toEqual(rows);
});

test.each(['out.csv', 'out.xlsx', 'out.parquet'])('%s with no rows still has its columns', async (name) => {
  expect(await readBack(name, { id: dt('DT_I4'), name: unboundedText }, [])).toEqual([]);
});

test('a Parquet file gives back the DT_* types that were written', async () => {
  const { flow, write } = writing('out.parquet', columns, rows, { sevenDigitTimestamps: 'text' });
  await write();
  const reader = await designedOn('in.parquet', flow.read('out.parquet', null));
  expect(reader.flow.columnsOf(reader.source).map(({ type }) => type)).toEqual(Object.values(columns));
});

test('Parquet holds seven digits as nanoseconds, and refuses a year that they cannot reach', async () => {
  const at = { at: dt('DT_DBTIMESTAMP2', 7) };
  expect(await readBack('out.parquet', at, [['2024-03-01 08:00:00.1234567']])).toEqual([
    ['2024-03-01 08:00:00.1234567'],
  ]);
  expect(await readBack('out.parquet', at, [['9999-12-31 00:00:00']])).toMatch(
    /cannot hold the at "9999-12-31.*as text/,
  );
});

test('a column that is widened upstream is written whole, with nothing to mend', async () => {
  const flow = new RunnableFlow();
  const source = flow.rows({ price: dt('DT_I4') }, [['2.125']]);
  flow.after(source, 'flatFileDestination', { connection: flow.file('out.csv') });
  source.output('Output').setDataTypeProperties(flow.columnsOf(source)[0].id, dt('DT_NUMERIC', 9, 3));
  expect(flow.codes()).toEqual([]);
  await flow.run();
  expect(flow.read('out.csv')).toBe('price\n2.125\n');
});

test('a destination takes the columns of its input, and keeps its own names when the path is attached again', () => {
  const flow = new RunnableFlow();
  const source = flow.rows({ id: dt('DT_I4'), name: dt('DT_WSTR', 9) }, []);
  const destination = flow.add('flatFileDestination', { connection: flow.file('out.csv') });
  const path = flow.attach(source, destination);
  const input = destination.input('Input');
  input.renameExternalColumn(input.externalColumns[1].id, 'Full name');
  flow.edit.detachPath(path);
  flow.attach(source, destination);
  expect(input.externalColumns.map(({ name }) => name)).toEqual(['id', 'Full name']);
  expect(flow.codes()).toEqual([]);
});
