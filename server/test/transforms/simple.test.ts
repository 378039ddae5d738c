import { hostname } from 'node:os';
import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { given, int, linesOf, single, text } from './designer.ts';

describe('Row Count', () => {
  it.each([[[1, null, 3]], [[]]])('sets its variable only after the last of %j', async (values) => {
    const { flow, component } = given({ n: int }, single(values), 'rowCount', { variable: 'User::Rows' });
    flow.edit.putVariable({ name: 'Rows', type: int, value: '-1' });
    const derived = flow.after(component, 'derivedColumn');
    flow.sheet(derived).do('Add a column').set('New column', { Expression: '@[User::Rows]' });
    const run = await flow.run();
    expect(run.variables['User::Rows']).toBe(String(values.length));
    expect(run.rows(derived).map(([, seen]) => seen)).toEqual(values.map(() => '-1'));
  });

  it.each([
    ['', 'no-variable'],
    ['User::Gone', 'variable-missing'],
    ['System::UserName', 'variable-read-only'],
    ['User::Label', 'variable-type'],
  ])('refuses the variable "%s"', (variable, code) => {
    const { flow } = given({ n: int }, [], 'rowCount', { variable });
    flow.edit.putVariable({ name: 'Label', type: text(), value: '' });
    expect(flow.codes()).toEqual([code]);
  });
});

describe('Copy Column', () => {
  it('makes several copies of one column', async () => {
    const { flow, component, sheet } = given({ n: dt('DT_CY') }, single(['19.99', null]), 'copyColumn');
    sheet.do('Copy a column', 'n', 'n');
    expect(flow.typedColumns(component)).toEqual(['n DT_CY', 'Copy of n DT_CY', 'Copy of n 2 DT_CY']);
    expect(await flow.lines(component)).toEqual(['19.9900|19.9900|19.9900', 'NULL|NULL|NULL']);
  });
});

describe('Character Map', () => {
  it.each([text(), dt('DT_STR', 9, 1252), dt('DT_NTEXT')])(
    'changes the case of %j, in place or in a copy',
    async (type) => {
      const { flow, component, sheet } = given({ word: type }, single(['Émile 1', '', null]), 'characterMap');
      sheet
        .do('Change in place', 'word')
        .do('Add a changed copy', 'word')
        .set('Copy of word', { Operation: 'Lower case' });
      expect(await flow.lines(component)).toEqual(['ÉMILE 1|émile 1', '|', 'NULL|NULL']);
    },
  );

  it('refuses a column that is not text', () => {
    const { flow, component } = given({ n: int }, [], 'characterMap');
    component.input('Input').setUsageType(flow.column(component, 'n'), 'readWrite');
    expect(flow.messages()).toEqual(['n DT_I4 is not text, so it has no letter case. Convert it first.']);
  });
});

describe('Audit', () => {
  it('gives every row the same account of the run', async () => {
    const { flow, component, sheet } = given({ n: int }, single([1, 2]), 'audit');
    sheet.do('Add an item', ...sheet.grids[0].actions[0].options.map(({ label }) => label));
    const [first, second] = (await flow.run()).records(component);
    expect(first).toMatchObject({
      PackageName: 'Test',
      MachineName: hostname(),
      StartTime: expect.stringMatching(/^20\d\d-/),
    });
    expect(Object.values(first).filter((value) => value !== null)).toHaveLength(10);
    expect(second).toEqual({ ...first, n: '2' });
  });
});

describe('sampling', () => {
  const numbers = Array.from({ length: 2000 }, (_, index) => index);

  async function sample(kind, properties) {
    const { flow, component } = given({ n: int }, single(numbers), kind, properties);
    const run = await flow.run();
    const [selected, unselected] = ['Selected', 'Unselected'].map((output) =>
      linesOf(run, component, output).map(Number),
    );
    const picked = new Set(selected);
    expect([selected, unselected]).toEqual([
      numbers.filter((n) => picked.has(n)),
      numbers.filter((n) => !picked.has(n)),
    ]);
    return selected;
  }

  it.each([
    ['rowSampling', { rows: 200 }],
    ['percentageSampling', { percentage: 10 }],
  ])('by %s repeats for one seed, and not for another or for none', async (kind, size) => {
    const samples = [];
    for (const seed of [7, 7, 8, 0, 0]) samples.push((await sample(kind, { ...size, seed })).join());
    expect(samples[0]).toBe(samples[1]);
    expect(new Set(samples).size).toBe(4);
  });

  it('picks exactly the number of rows, from all over the input, or all that there are', async () => {
    const selected = await sample('rowSampling', { rows: 200, seed: 1 });
    expect(selected).toHaveLength(200);
    expect(selected.filter((n) => n >= 1000).length).toSatisfy((late) => late > 70 && late < 130);
    expect(await sample('rowSampling', { rows: 5000 })).toHaveLength(2000);
  });

  it.each([
    [0, 0, 0],
    [25, 430, 570],
    [100, 2000, 2000],
  ])('picks about %d per cent', async (percentage, least, most) => {
    const { length } = await sample('percentageSampling', { percentage, seed: 1 });
    expect(length).toSatisfy((count) => count >= least && count <= most);
  });
});
