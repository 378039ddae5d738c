import { dt, formatType, typeKinds, unboundedText } from '@millrace/shared/types';
import { expect, test, vi } from 'vitest';
import { quoted } from './targets.ts';

const nines = (count) => '9'.repeat(count);
const longText = 'é李🙂"\n'.repeat(20_000);

/** Each type's edges. Decimals and fractions end in a digit that is not 0, so that every database spells them alike. */
const samples = [
  [dt('DT_BOOL'), ['true', 'false']],
  [dt('DT_I1'), ['-128', '127']],
  [dt('DT_I2'), ['-32768', '32767']],
  [dt('DT_I4'), ['-2147483648', '2147483647']],
  [dt('DT_I8'), ['-9223372036854775808', '9223372036854775807']],
  [dt('DT_UI1'), ['0', '255']],
  [dt('DT_UI2'), ['65535']],
  [dt('DT_UI4'), ['4294967295']],
  [dt('DT_UI8'), ['18446744073709551615']],
  [dt('DT_R4'), ['0.1', '-3.4028235e+38', '7.899']],
  [dt('DT_R8'), ['0.30000000000000004', '1.7976931348623157e+308', '-2.5e-300']],
  [dt('DT_CY'), ['-922337203685477.5808', '922337203685477.5807', '0.0001']],
  [dt('DT_DECIMAL', 2), ['792281625142643375935439503.35']],
  [dt('DT_NUMERIC', 38, 0), [nines(38), `-${nines(38)}`]],
  [dt('DT_NUMERIC', 38, 10), [`${nines(28)}.${nines(10)}`, '-0.0000000001']],
  [dt('DT_NUMERIC', 15, 8), ['1234567.12345678', '0.00000001']],
  [dt('DT_STR', 12, 1252), ['café €', '', ' padded ']],
  [dt('DT_WSTR', 12), ['Ω李🙂', '', 'a,"b"\r\nc', '\\.', '\\N', 'NULL', '00123', '\uFEFFx']],
  [unboundedText, [longText, '']],
  [dt('DT_TEXT', 1252), ['é'.repeat(9000)]],
  [dt('DT_NTEXT'), [longText]],
  [dt('DT_BYTES', 4), ['00FF5C22', '']],
  [dt('DT_IMAGE'), ['00FF'.repeat(50_000)]],
  [dt('DT_GUID'), ['{6F9619FF-8B86-D011-B42D-00C04FC964FF}']],
  [dt('DT_DATE'), ['1899-12-30 06:00:00']],
  [dt('DT_DBDATE'), ['0001-01-01', '2024-02-29', '9999-12-31']],
  [dt('DT_DBTIME'), ['00:00:00', '23:59:59']],
  [dt('DT_DBTIME2', 6), ['23:59:59.999999']],
  [dt('DT_DBTIMESTAMP'), ['1753-01-01 00:00:00.001', '9999-12-31 23:59:59.999']],
  [dt('DT_DBTIMESTAMP2', 6), ['0001-01-01 00:00:00.000001', '9999-12-31 23:59:59.999999']],
  [dt('DT_DBTIMESTAMPOFFSET', 6), ['2024-03-01 08:00:00.123456 +00:00']],
  [dt('DT_FILETIME'), ['1601-01-01 00:00:00.001']],
];

export function values(database) {
  /** Stores the values in the table that is proposed for their type, and reads them again. */
  async function roundTrip(type, values) {
    const table = await database.table({ n: dt('DT_I4'), value: type });
    expect(
      await database.load(
        table,
        values.map((value, index) => [String(index), value]),
      ),
    ).toEqual([]);
    return (await database.rows(table)).map(([, value]) => value);
  }

  test('the edges of every type come back exactly', async () => {
    expect(new Set(samples.map(([{ kind }]) => kind))).toEqual(new Set(typeKinds));
    const table = await database.table({
      n: dt('DT_I4'),
      ...Object.fromEntries(samples.map(([type], index) => [`c${index}`, type])),
    });
    const length = Math.max(...samples.map(([, values]) => values.length)) + 1;
    const rows = Array.from({ length }, (_, row) => [String(row), ...samples.map(([, values]) => values[row] ?? null)]);
    expect(await database.load(table, rows)).toEqual([]);
    const stored = await database.rows(table);
    for (const [index, [type]] of samples.entries()) {
      const column = (row) => row[index + 1];
      expect.soft(stored.map(column), formatType(type)).toEqual(rows.map(column));
    }
  });

  test('rows of one column keep their NULLs, empty strings and end-of-data marks', async () => {
    const table = await database.table({ value: dt('DT_WSTR', 5) });
    const rows = [[null], ['\\.'], [''], [null]];
    await database.load(table, rows);
    expect(await database.read(table)).toEqual(rows);
  });

  test('Wide decimals through a driver: every digit is kept', async () => {
    expect(await roundTrip(dt('DT_NUMERIC', 21, 2), ['12345678901234567.89'])).toEqual(['12345678901234567.89']);
    expect(await roundTrip(dt('DT_NUMERIC', 38, 18), ['25.500000000000000000'])).toEqual(['25.500000000000000000']);
  });

  test('Money: every amount from 0.01 to 100.00 is unchanged', async () => {
    const amounts = Array.from({ length: 10_000 }, (_, index) => ((index + 1) / 100).toFixed(2));
    const trimmed = (amount) => amount.replace(/(\.\d*?)0+$/, '$1').replace(/\.$/, '');
    for (const type of [dt('DT_CY'), dt('DT_NUMERIC', 9, 2)]) {
      expect((await roundTrip(type, amounts)).map(trimmed)).toEqual(amounts.map(trimmed));
    }
  });

  test('64-bit integers: 9007199254740993 is exact', async () => {
    expect(await roundTrip(dt('DT_I8'), ['9007199254740993'])).toEqual(['9007199254740993']);
  });

  test('Offsets and fractions: seven digits are kept', async (context) => {
    database.gap(context, 'times keep six digits');
    const [offset, local, time] = [
      '2024-03-01 08:00:00.1234567 +05:30',
      '9999-12-31 23:59:59.9999999',
      '08:00:00.0000001',
    ];
    expect(await roundTrip(dt('DT_DBTIMESTAMPOFFSET', 7), [offset])).toEqual([offset]);
    expect(await roundTrip(dt('DT_DBTIMESTAMP2', 7), [local])).toEqual([local]);
    expect(await roundTrip(dt('DT_DBTIME2', 7), [time])).toEqual([time]);
  });

  test('Offsets and fractions: the offset is kept', async () => {
    const moments = ['2024-03-01 02:00:00 +05:30', '2024-12-31 23:00:00 -03:30'];
    expect(await roundTrip(dt('DT_DBTIMESTAMPOFFSET', 7), moments)).toEqual(moments);
  });

  test.each([
    ['Asia/Shanghai', '2023-06-30 23:59:50'],
    ['America/New_York', '2024-03-10 02:30:00'],
  ])("The process's time zone: in %s, %s is unchanged", async (zone, moment) => {
    vi.stubEnv('TZ', zone);
    expect(new Date(0).getTimezoneOffset()).not.toBe(0);
    expect(await roundTrip(dt('DT_DBTIMESTAMP2', 0), [moment])).toEqual([moment]);
    expect(await roundTrip(dt('DT_DBDATE'), [moment.slice(0, 10)])).toEqual([moment.slice(0, 10)]);
  });

  test('Awkward names: they are quoted everywhere, and nothing is run as SQL', async () => {
    // SQLite, and SQL Server under its usual collations, allow no two names that differ only in case.
    const names = ['a"b', 'select', "x]'; drop table y --?", ...(database.kind === 'postgres' ? ['Case', 'case'] : [])];
    const table = await database.table(names.map((name) => `${quoted(name)} int`).join(), 'Order Details]');
    const row = (start) => names.map((_, index) => String(index === 0 ? 1 : start + index));
    expect((await database.columns(table)).map(({ name }) => name)).toEqual(names);
    await database.load(table, [row(10)], { mode: 'replace', tableLock: true });
    await database.load(table, [row(20)], { mode: 'upsert', key: ['a"b'] });
    expect(await database.read(table)).toEqual([row(20)]);
  });
}
