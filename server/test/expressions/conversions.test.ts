import { codePages, dt, unboundedText } from '@millrace/shared/types';
import { describe, expect, test } from 'vitest';
import { equalityKey, literalOf, orderingKey } from '../../src/engine/scalars/index.ts';
import { converted, openWorkbenchForFile, shown, typeNamed, workbench } from './evaluator.ts';

await openWorkbenchForFile();

async function expectConversions(from, to, table, rules = {}) {
  const values = Object.keys(table);
  const results = await converted(typeNamed(from), typeNamed(to), [...values, null], { style: 'exact', ...rules });
  expect(results.pop()).toEqual({ value: null });
  expect(Object.fromEntries(results.map((result, at) => [values[at], shown(result)]))).toEqual(table);
}

const refused = (...values) => Object.fromEntries(values.map((value) => [value, '!conversion']));

describe('text from a source is read exactly', () => {
  test.each(
    Object.entries({
      I4: {
        '-2147483648': '-2147483648',
        '2147483648': '!overflow',
        '+7': '7',
        ' 7\t': '7',
        '007': '7',
        '7.00': '7',
        '-0': '0',
        [`1${'0'.repeat(50)}`]: '!overflow',
        ...refused('1.5', '1e3', '0x10', '0b1', '1_000', '1,000', '', ' ', '-', '.', '7 7', '７', '7\n', 'n/a'),
      },
      I8: { '9007199254740993': '9007199254740993' },
      UI1: { '255': '255', '256': '!overflow', '-1': '!signMismatch', '-0.0': '0' },
      'NUMERIC,5,2': {
        '999.99': '999.99',
        '1000': '!overflow',
        '1.5': '1.50',
        '.5': '0.50',
        '5.': '5.00',
        '-1.2300': '-1.23',
        '1.239': '!truncation 1.23',
        '1.5e2': '150.00',
        '-25E-2': '-0.25',
        '1e-9': '!truncation 0.00',
        '1e999': '!overflow',
        ...refused('1,5', '1_0', 'NaN', '1e', '$1', '1.2.3'),
      },
      'NUMERIC,2,2': { '0.25': '0.25', '-.25': '-0.25', '1': '!overflow' },
      'NUMERIC,38,18': { '25.5': '25.500000000000000000' },
      CY: { '922337203685477.5807': '922337203685477.5807', '922337203685477.5808': '!overflow', '19.99': '19.9900' },
      R8: {
        '1e300': '1e+300',
        ' 0.1 ': '0.1',
        '5': '5',
        NaN: 'NaN',
        '-Infinity': '-Infinity',
        '1e400': '!overflow',
        '1e-400': '!overflow',
        ...refused('inf', '1_0', '0x1p3', ''),
      },
      R4: { '0.1': '0.1', '1e39': '!overflow' },
      BOOL: { TRUE: 'true', ' false ': 'false', t: 'true', 1: 'true', 0: 'false', ...refused('2', 'maybe', '') },
      GUID: {
        '6f9619ff-8b86-d011-b42d-00c04fc964ff': '{6F9619FF-8B86-D011-B42D-00C04FC964FF}',
        ...refused('{6f9619ff-8b86-d011-b42d-00c04fc964ff', '6f96-19ff8b86-d011-b42d-00c04fc964ff'),
      },
      'BYTES,2': {
        '0aFF': '0AFF',
        '0x0A': '0A',
        '\\x0a': '0A',
        '': '',
        '010203': '!truncation 0102',
        ...refused('ABC', 'GG'),
      },
      DBDATE: {
        '0001-01-01': '0001-01-01',
        '9999-12-31': '9999-12-31',
        ' 2024-3-1 ': '2024-03-01',
        '2024-03-01T00:00:00Z': '2024-03-01',
        '2024-03-01 08:00': '!truncation 2024-03-01',
        ...refused(
          'epoch',
          'infinity',
          '2023-02-29',
          '0000-01-01',
          '10000-01-01',
          '03/04/2024',
          '2024-03-01x',
          '08:00:00',
          '',
        ),
      },
      'DBTIME2,3': {
        '08:00:00.120': '08:00:00.120',
        '8:05': '08:05:00',
        '1:05 PM': '13:05:00',
        '08:00:00.1234': '!truncation 08:00:00.123',
        ...refused('24:00:00', '08:60:00', '2024-03-01 08:00:00'),
      },
      DBTIMESTAMP: {
        '2024-03-10 02:30': '2024-03-10 02:30:00',
        '2024-03-01T08:00:00.5': '2024-03-01 08:00:00.500',
        '2024-03-01': '2024-03-01 00:00:00',
        '1753-01-01 00:00:00.000000000': '1753-01-01 00:00:00',
        '1752-12-31': '!overflow',
        '2024-03-01 08:00:00.0009': '!truncation 2024-03-01 08:00:00',
        ...refused('2024-03-01 08:00:00+02', '2024-03-01 24:00:00', '2024-03-01 08:00:61', '2024-03-01 13:00 PM'),
      },
      'DBTIMESTAMP2,7': {
        '2024-03-01T08:00:00.123456Z': '2024-03-01 08:00:00.1234560',
        '9999-12-31 23:59:59.9999999': '9999-12-31 23:59:59.9999999',
        '2024-03-01 08:00:00.12345678': '!truncation 2024-03-01 08:00:00.1234567',
      },
      'DBTIMESTAMPOFFSET,7': {
        '2024-03-01 08:00:00.1234567 +05:30': '2024-03-01 08:00:00.1234567 +05:30',
        '2024-03-01T08:00:00-0330': '2024-03-01 08:00:00 -03:30',
        '2024-03-01 08:00:00+02': '2024-03-01 08:00:00 +02:00',
        '2024-03-01T08:00:00.123456Z': '2024-03-01 08:00:00.1234560 +00:00',
        '2024-03-01 08:00:00-00:30': '2024-03-01 08:00:00 -00:30',
        '2024-03-01 08:00:00': '2024-03-01 08:00:00 +00:00',
        '0001-01-01 00:00:00 +01:00': '!overflow',
        ...refused('2024-03-01 08:00:00 +14:01'),
      },
      'WSTR,3': { abc: 'abc', 李李李: '李李李', 'abc ': '!truncation abc', '😀😀': '!truncation 😀', 'a\0b': 'a\0b' },
      'STR,3,1252': { '€éß': '€éß', éééé: '!truncation ééé', ...refused('Ω李', '😀', '\uFFFD') },
      'STR,3,932': { あｱ: 'あｱ', ああ: '!truncation あ', ...refused('é') },
    }),
  )('into %s', (to, table) => expectConversions('WSTR', to, table));

  test('with a decimal comma and grouping', async () => {
    const table = {
      '1.234,5': '1234.50',
      '1234,50': '1234.50',
      '1.234': '1234.00',
      ...refused('1.5', '12.50', '1,2,3'),
    };
    await expectConversions('WSTR', 'NUMERIC,9,2', table, { spelling: { decimalSeparator: ',', groupSeparator: '.' } });
    await expectConversions(
      'WSTR',
      'R8',
      { '1\u00A0234,5': '1234.5' },
      { spelling: { decimalSeparator: ',', groupSeparator: ' ' } },
    );
  });

  test('in a date format', async () => {
    const format = (dateFormat) => ({ spelling: { dateFormat } });
    await expectConversions(
      'WSTR',
      'DBDATE',
      {
        '03.04.2024': '2024-04-03',
        ' 3.4.2024': '2024-04-03',
        '2024-04-03': '2024-04-03',
        ...refused('31.02.2024', '03.04.24', 'epoch'),
      },
      format('%d.%m.%Y'),
    );
    await expectConversions(
      'WSTR',
      'DBDATE',
      { '2024-03-04': '2024-04-03', ...refused('2024-03-13') },
      format('%Y-%d-%m'),
    );
    await expectConversions('WSTR', 'DBTIME', { '08h05': '08:05:00' }, format('%Hh%M'));
    await expectConversions(
      'WSTR',
      'DBTIMESTAMPOFFSET,0',
      { '03/04/2024 08:05 +05:30': '2024-03-04 08:05:00 +05:30' },
      format('%m/%d/%Y %H:%M %z'),
    );
    await expect(expectConversions('WSTR', 'DBDATE', {}, format('%Q'))).rejects.toThrow('unknown part "%Q"');
  });

  test('with excess decimals rounded or cut, where the user has said which', async () => {
    await expectConversions('WSTR', 'NUMERIC,3,2', { 7.899: '7.90', 9.995: '!overflow' }, { excessDecimals: 'round' });
    await expectConversions('WSTR', 'NUMERIC,3,2', { 7.899: '7.89' }, { excessDecimals: 'cut' });
  });

  test.each(codePages)('code page %i takes ASCII, and only UTF-8 takes an emoji', (page) =>
    expectConversions('WSTR', `TEXT,${page}`, { 'a?~': 'a?~', '😀': page === 65001 ? '😀' : '!conversion' }),
  );
});

test.each([
  ['BOOL', 'I4', { true: '1', false: '0' }],
  ['I4', 'BOOL', { 1: 'true', 0: 'false', 2: '!overflow' }],
  ['NUMERIC,5,2', 'I4', { '7.00': '7', '7.50': '!conversion' }],
  ['NUMERIC,5,3', 'NUMERIC,3,2', { '1.230': '1.23', 1.239: '!truncation 1.23', '10.000': '!overflow' }],
  ['R8', 'NUMERIC,9,2', { 0.29: '0.29', 7.899: '!truncation 7.89', NaN: '!overflow' }],
  ['R8', 'R4', { 0.1: '0.1', 0.123456789: '!truncation 0.12345679', '1e+39': '!overflow' }],
  ['I8', 'R8', { '9007199254740992': '9007199254740992', '9007199254740993': '!truncation 9007199254740992' }],
  ['DBTIMESTAMP', 'DBDATE', { '2024-03-01 00:00:00': '2024-03-01', '2024-03-01 00:00:01': '!truncation 2024-03-01' }],
  [
    'DBTIMESTAMPOFFSET,0',
    'DBTIMESTAMP',
    { '2024-03-01 08:00:00 +00:00': '2024-03-01 08:00:00', '2024-03-01 08:00:00 +01:00': '!conversion' },
  ],
  ['DBTIME', 'DBTIMESTAMP', refused('08:00:00')],
  ['I4', 'DBDATE', refused('45352')],
  ['BYTES,2', 'WSTR', { '0AFF': '0AFF' }],
])('an exact conversion from %s to %s marks whatever it would change', (from, to, table) =>
  expectConversions(from, to, table),
);

test('values are written in a spelling too', async () => {
  await expectConversions('NUMERIC,5,2', 'WSTR', { '1.50': '1,50' }, { spelling: { decimalSeparator: ',' } });
  await expectConversions('DBDATE', 'WSTR', { '2024-04-03': '03.04.2024' }, { spelling: { dateFormat: '%d.%m.%Y' } });
});

test('a failure has a reason and the text at fault', async () => {
  const [{ failure }] = await converted(unboundedText, dt('DT_I4'), ['n/a']);
  expect(failure).toEqual({
    kind: 'conversion',
    reason: 'The text is not a valid DT_I4: expected a whole number.',
    offending: 'n/a',
  });
});

describe('keys', () => {
  const areEqual = (key, type, pair, comparison) =>
    pair.map((value) => key(literalOf(type, value), type, comparison)).join(' = ');

  test.each([
    ['ignoreCase', ['Éς', 'éΣ']],
    ['ignoreAccents', ['résumé', 'resume']],
    ['ignoreTrailingSpaces', ['AB ', 'AB']],
    ['ignoreKanaType', ['あが', 'アガ']],
    ['ignoreWidth', ['Ａｶﾞ', 'Aガ']],
    ['ignoreSymbols', ['a-b $c', 'abc']],
  ])('%s joins strings that otherwise differ, for equality and order alike', async (option, pair) => {
    const tests = [equalityKey, orderingKey].flatMap((key) =>
      [{}, { [option]: true }].map((rule) => areEqual(key, unboundedText, pair, rule)),
    );
    expect(await workbench.query(`SELECT ${tests.map((sql, at) => `${sql} AS test${at}`).join(', ')}`)).toEqual([
      ['false', 'true', 'false', 'true'],
    ]);
  });

  test('strings sort as in a dictionary', async () => {
    const sorted = ['', '1', 'a', 'A', 'ab', 'B', 'e', 'é', 'f', 'Z'];
    const select = `SELECT word FROM (VALUES ('${sorted.toReversed().join("'), ('")}')) words(word)`;
    expect((await workbench.query(`${select} ORDER BY ${orderingKey('word', unboundedText)}`)).flat()).toEqual(sorted);
  });

  test('timestamps with offsets are equal when their instants are', async () => {
    const pair = ['2024-03-01 12:00:00 +02:00', '2024-03-01 05:00:00 -05:00'];
    expect(await workbench.query(`SELECT ${areEqual(equalityKey, dt('DT_DBTIMESTAMPOFFSET', 0), pair)}`)).toEqual([
      ['true'],
    ]);
  });
});
