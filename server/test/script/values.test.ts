import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { runScripted, scripted } from './scripted.ts';

const extremes = [
  [dt('DT_BOOL'), 'false', 'Boolean'],
  [dt('DT_I4'), '-2147483648', 'Number'],
  [dt('DT_UI4'), '4294967295', 'Number'],
  [dt('DT_I8'), '9007199254740993', 'BigInt'],
  [dt('DT_UI8'), '18446744073709551615', 'BigInt'],
  [dt('DT_R4'), '0.1', 'Number'],
  [dt('DT_R8'), '1e+300', 'Number'],
  [dt('DT_CY'), '-922337203685477.5808', 'Decimal'],
  [dt('DT_NUMERIC', 38, 18), '12345678901234567890.123456789012345678', 'Decimal'],
  [dt('DT_NUMERIC', 2, 2), '-0.05', 'Decimal'],
  [dt('DT_NTEXT'), '\uFEFF"Ω李😀",\r\n\u2028\\ ', 'String'],
  [dt('DT_BYTES', 3), '00FF10', 'Uint8Array'],
  [dt('DT_GUID'), '{6F9619FF-8B86-D011-B42D-00C04FC964FF}', 'String'],
  [dt('DT_DBDATE'), '0001-01-31', 'String'],
  [dt('DT_DBTIME2', 7), '23:59:59.9999990', 'String'],
  [dt('DT_DBTIMESTAMP'), '2024-03-10 02:30:00', 'String'],
  [dt('DT_DBTIMESTAMPOFFSET', 7), '2024-03-01 08:00:00.1234567 +05:30', 'String'],
];

/** Tries each `[type, code]` on a column of its own, and gives the value stored or the message thrown. */
async function attempt(cases) {
  const columns = Object.fromEntries(cases.map(([type], at) => [`c${at}`, type]));
  const tries = cases.map(
    ([, code], at) => `try { row.c${at} = ${code}; } catch (error) { console.log(error.message); }`,
  );
  const outputs = { Output: { synchronous: true, columns } };
  const run = await runScripted(`export function processInputRow(row) { ${tries.join('\n')} }`, { outputs });
  return { values: run.rowsOf()[0].slice(1), messages: run.messages.map(({ text }) => text) };
}

describe('values in a script', () => {
  it('come and go with every digit, and so do NULLs', async () => {
    const columns = Object.fromEntries(extremes.map(([type], at) => [`c${at}`, type]));
    const rows = [extremes.map(([, value]) => value), extremes.map(() => null)];
    const run = await runScripted(
      `export function processInputRow(row) {
        if (row.c0 !== null) console.log(...Object.values(row).map((value) => value.constructor.name));
        outputs.Copy.addRow(row);
        Object.assign(row, { ...row });
      }`,
      { columns, rows, writable: Object.keys(columns), outputs: { Output: { synchronous: true }, Copy: { columns } } },
    );
    expect(run.rowsOf('Output')).toEqual(rows);
    expect(run.rowsOf('Copy')).toEqual(rows);
    expect(run.messages[0].text).toBe(extremes.map(([, , name]) => name).join(' '));
  });

  it('may be given in any form that loses nothing', async () => {
    const cases = [
      [dt('DT_I8'), '-42', '-42'],
      [dt('DT_I1'), '-128n', '-128'],
      [dt('DT_R4'), 'Math.fround(1 / 3)', '0.33333334'],
      [dt('DT_NUMERIC', 5, 2), '19.9', '19.90'],
      [dt('DT_NUMERIC', 5, 2), '"1.500"', '1.50'],
      [dt('DT_GUID'), '"6f9619ff-8b86-d011-b42d-00c04fc964ff"', '{6F9619FF-8B86-D011-B42D-00C04FC964FF}'],
      [dt('DT_DBTIMESTAMP'), '"2024-02-29"', '2024-02-29 00:00:00'],
      [dt('DT_DBTIMESTAMP2', 2), '"2024-03-01T08:00:00.5000"', '2024-03-01 08:00:00.50'],
      [dt('DT_DBTIMESTAMPOFFSET', 3), 'new Date(0).toISOString()', '1970-01-01 00:00:00 +00:00'],
    ];
    expect(await attempt(cases)).toEqual({ values: cases.map(([, , value]) => value), messages: [] });
  });

  it('are refused where they would have to change', async () => {
    const cases = [
      [dt('DT_I4'), '1.5', 'c0 DT_I4 cannot hold 1.5: it is not a whole number.'],
      [dt('DT_I4'), '2 ** 31', 'its range is -2147483648 to 2147483647'],
      [dt('DT_I4'), '"1"', 'cannot hold "1": it takes a number'],
      [dt('DT_I4'), 'NaN', 'not a whole number'],
      [dt('DT_I4'), 'undefined', 'cannot hold undefined'],
      [dt('DT_UI1'), '-1', 'its range is 0 to 255'],
      [dt('DT_I8'), '2 ** 53', 'Use a bigint'],
      [dt('DT_R4'), '16777217', 'would lose digits'],
      [dt('DT_R8'), '1 / 0', 'not a finite number'],
      [dt('DT_NUMERIC', 9, 2), '"7.899"', 'more than 2 decimal places'],
      [dt('DT_NUMERIC', 9, 2), '0.1 + 0.2', 'more than 2 decimal places'],
      [dt('DT_NUMERIC', 4, 2), '100', 'its range is -99.99 to 99.99'],
      [dt('DT_NUMERIC', 4, 2), '""', 'DT_NUMERIC(4,2) cannot hold ""'],
      [dt('DT_BOOL'), '1', 'true, false or null'],
      [dt('DT_WSTR', 3), '"four"', 'it has 4 characters'],
      [dt('DT_WSTR', 3), '12', 'it takes a string'],
      [dt('DT_NTEXT'), '"😀"[0]', 'half of a surrogate pair'],
      [dt('DT_BYTES', 1), 'new Uint8Array(2)', 'it has 2 bytes'],
      [dt('DT_GUID'), '"6f9619ff"', 'not a GUID'],
      [dt('DT_DBDATE'), '"2023-02-29"', 'no such day'],
      [dt('DT_DBDATE'), '"2024-03-01 08:00:00"', 'in the form 2024-03-01.'],
      [dt('DT_DBTIMESTAMP'), 'new Date()', 'cannot hold a Date: it takes a string'],
      [dt('DT_DBTIMESTAMP'), '"1752-12-31"', 'before the year 1753'],
      [dt('DT_DBTIMESTAMP'), '"2024-03-01 08:00:00.1234"', 'more than 3 decimal places'],
      [dt('DT_DBTIMESTAMP'), '"2024-03-01T08:00:00Z"', 'in the form 2024-03-01 08:00:00.'],
    ];
    expect(await attempt(cases)).toEqual({
      values: cases.map(() => null),
      messages: cases.map(([, , message]) => expect.stringContaining(message)),
    });
  });

  it('fail the run when a code page lacks their characters', async () => {
    const narrow = dt('DT_STR', 9, 1252);
    const outputs = { Output: { synchronous: true, columns: { Name: narrow } } };
    const column = await runScripted('export function processInputRow(row) { row.Name = "Ω李"; }', { outputs });
    expect(column.error).toMatch(/Name.*code page 1252/s);

    const { flow } = scripted('export function processInputRow() { variables.User.Name = "Ω李"; }', {
      readWriteVariables: ['User::Name'],
    });
    flow.edit.putVariable({ name: 'Name', type: narrow, value: '' });
    expect((await flow.run()).error).toMatch(/User::Name.*code page 1252/s);
  });

  it('keep a change that is made to bytes in place', async () => {
    const options = { columns: { b: dt('DT_IMAGE') }, rows: [['0102']], writable: ['b'] };
    const run = await runScripted('export function processInputRow(row) { row.b[0] = 255; }', options);
    expect(run.rowsOf()).toEqual([['FF02']]);
  });
});
