import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { given, int, linesOf, text } from './designer.ts';

describe('Pivot', () => {
  function pivoting(rows, properties = {}, valueType = int) {
    const design = given({ who: text(), year: int, qty: valueType, note: text() }, rows, 'pivot', properties);
    for (const [column, Usage] of Object.entries({
      who: 'Set key',
      note: 'Pass through',
      year: 'Pivot key',
      qty: 'Value',
    })) {
      design.sheet.set(column, { Usage });
    }
    design.sheet.do('Add key values', '2023, 2024');
    return design;
  }
  const scattered = [
    ['Bo', 2024, 1, null],
    ['Ann', 2023, 2, 'x'],
    ['Bo', 2023, 3, 'y'],
    [null, 2024, null, 'z'],
  ];

  it('makes one row of a set wherever its rows are, with its first pass-through value and NULL for a missing cell', async () => {
    const { flow, component } = pivoting(scattered);
    expect(flow.typedColumns(component)).toEqual(['who DT_WSTR(20)', 'note DT_WSTR(20)', '2023 DT_I4', '2024 DT_I4']);
    expect(await flow.lines(component)).toEqual(['Bo|NULL|3|1', 'Ann|x|2|NULL', 'NULL|z|NULL|NULL']);
  });

  it('can start a new row whenever the set key changes, as SSIS does', async () => {
    const { flow, component } = pivoting(scattered, { adjacentRowsOnly: true });
    expect(await flow.lines(component)).toEqual(['Bo|NULL|NULL|1', 'Ann|x|2|NULL', 'Bo|y|3|NULL', 'NULL|z|NULL|NULL']);
  });

  it.each([
    [dt('DT_BOOL'), 'false'],
    [dt('DT_BYTES', 2), '00FF'],
    [dt('DT_NTEXT'), ' é '],
    [dt('DT_GUID'), '{6F9619FF-8B86-D011-B42D-00C04FC964FF}'],
    [dt('DT_DBTIMESTAMPOFFSET', 7), '2024-03-01 08:00:00.1234567 +05:30'],
  ])('leaves a value of %j as it is', async (type, value) => {
    const { flow, component } = pivoting(
      [
        ['Bo', 2024, null, 'n'],
        ['Bo', 2023, value, 'n'],
      ],
      {},
      type,
    );
    expect(await flow.lines(component)).toEqual([`Bo|n|${value}|NULL`]);
  });

  const faulty = [
    ['Bo', 2023, 1, 'a'],
    ['Bo', 2023, 5, 'b'],
    ['Bo', 1999, 7, 'c'],
    ['Bo', 1999, 8, 'd'],
    ['Bo', null, 9, 'e'],
  ];

  it('fails on a repeated pivot key and on an unknown one, and keeps the first value when both are ignored', async () => {
    const { flow, component } = pivoting(faulty);
    expect((await flow.run()).fault).toMatchObject({ code: -1071636273, value: '2023' });
    flow.dispose(component, 'Rows that repeat a pivot key', 'ignore');
    expect((await flow.run()).fault).toMatchObject({ code: -1071636336, value: '1999' });
    flow.dispose(component, 'Unknown year', 'ignore');
    expect(await flow.lines(component)).toEqual(['Bo|a|1|NULL']);
  });

  it('redirects such rows as they came', async () => {
    const { flow, component } = pivoting(faulty);
    for (const site of ['Rows that repeat a pivot key', 'Unknown year']) flow.dispose(component, site, 'redirect');
    const run = await flow.run();
    expect(linesOf(run, component)).toEqual(['Bo|a|1|NULL']);
    expect(run.records(component, 'Errors').map(({ note, ErrorCode }) => `${note} ${ErrorCode}`)).toEqual([
      'b -1071636273',
      'c -1071636336',
      'd -1071636336',
      'e -1071636336',
    ]);
  });

  it("names a key value that is not of the key's type", async () => {
    const { flow, sheet } = pivoting(scattered);
    sheet.do('Add key values', 'later');
    expect((await flow.run()).fault).toMatchObject({ value: 'later' });
  });

  it('leads its user through the set key, the pivot key and the values', () => {
    const { flow, sheet } = given({ a: int, b: int, c: int }, [], 'pivot');
    const steps = [
      ['a', 'Set key'],
      ['b', 'Pivot key'],
      ['c', 'Pivot key'],
      ['c', 'Value'],
    ];
    const codes = [flow.codes(), ...steps.map(([column, Usage]) => sheet.set(column, { Usage }) && flow.codes())];
    expect(codes.flat()).toEqual([
      'no-set-key',
      'no-pivot-key',
      'nothing-pivoted',
      'several-pivot-keys',
      'nothing-pivoted',
    ]);
  });
});

describe('Unpivot', () => {
  function unpivoting(properties = {}) {
    const rows = [
      ['Ann', 1, 2],
      ['Bo', null, null],
      ['Cy', null, 3],
    ];
    const design = given({ who: text(), ham: int, milk: dt('DT_I8') }, rows, 'unpivot', properties);
    for (const column of ['ham', 'milk']) design.sheet.set(column, { Use: 'Unpivot into Value' });
    return design;
  }

  it.each([
    ['skipButKeepRow', ['Ann|ham|1', 'Ann|milk|2', 'Bo|NULL|NULL', 'Cy|milk|3']],
    ['skip', ['Ann|ham|1', 'Ann|milk|2', 'Cy|milk|3']],
    ['keep', ['Ann|ham|1', 'Ann|milk|2', 'Bo|ham|NULL', 'Bo|milk|NULL', 'Cy|ham|NULL', 'Cy|milk|3']],
  ])('gives a row for each key value, in order, with NULL values set to %s', async (nullValues, expected) => {
    const { flow, component } = unpivoting({ nullValues });
    expect(flow.typedColumns(component)).toEqual(['who DT_WSTR(20)', 'Pivot Key Value DT_WSTR(255)', 'Value DT_I8']);
    expect(await flow.lines(component)).toEqual(expected);
  });

  it('fills several destinations, and gives the key a declared type', async () => {
    const { flow, component, sheet } = given(
      { q1: int, q2: int, n1: text(), n2: text() },
      [[1, null, 'a', 'b']],
      'unpivot',
    );
    sheet.do('Add a value column').set('Pivot Key Value', { Type: int });
    for (const column of ['q1', 'q2', 'n1', 'n2']) {
      const Use = column[0] === 'q' ? 'Unpivot into Value' : 'Unpivot into Value 2';
      sheet.set(column, { Use, 'Pivot key value': column[1] });
    }
    expect(await flow.lines(component)).toEqual(['1|1|a', '2|NULL|b']);
  });

  it('keeps a key value when its column is renamed', async () => {
    const { flow, source, component } = unpivoting();
    source.output('Output').renameColumn(flow.column(component, 'ham'), 'bacon');
    expect((await flow.lines(component))[0]).toBe('Ann|ham|1');
  });

  it('names columns that clash in key value or in type', () => {
    const { flow, sheet } = unpivoting();
    sheet.set('milk', { 'Pivot key value': 'ham' });
    expect(flow.messages()).toEqual([
      'ham and milk both fill Value for the key value "ham". Give one of them another.',
    ]);
    sheet.set('milk', { Use: 'Not used' }).set('who', { Use: 'Unpivot into Value' });
    expect(flow.codes()).toEqual(['no-common-type']);
  });
});
