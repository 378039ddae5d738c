import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { given, int, linesOf, single, text } from './designer.ts';

const summarize = (sheet, column, ...operations) => {
  for (const Operation of operations)
    sheet.do('Summarize', column).set(column, { Operation, 'Output name': Operation });
};
const everyOperation = ['Count', 'Count distinct', 'Sum', 'Average', 'Minimum', 'Maximum'];

describe('Aggregate', () => {
  const rows = [
    ['b', 1],
    [null, 5],
    ['b', 2],
    ['a', null],
    ['b', 2],
    [null, 7],
    ['b', null],
    ['b', 1],
  ];

  it('makes one group of NULL keys, and skips NULL values except in Count all', async () => {
    const { flow, component, sheet } = given({ k: text(), n: int }, rows, 'aggregate');
    summarize(sheet.do('Group by', 'k'), 'n', ...everyOperation);
    sheet.do('Count rows');
    expect(flow.typedColumns(component)).toEqual([
      'k DT_WSTR(20)',
      'Count DT_UI8',
      'Count distinct DT_UI4',
      'Sum DT_I8',
      'Average DT_R8',
      'Minimum DT_I4',
      'Maximum DT_I4',
      'Count 2 DT_UI8',
    ]);
    expect(await flow.lines(component)).toEqual([
      'b|4|2|6|1.5|1|2|5',
      'NULL|2|2|12|6|5|7|2',
      'a|0|0|NULL|NULL|NULL|NULL|1',
    ]);
  });

  it('gives one row of totals for no rows, when nothing is grouped', async () => {
    const { flow, component, sheet } = given({ n: int }, [], 'aggregate');
    summarize(sheet, 'n', ...everyOperation);
    expect(await flow.lines(component)).toEqual(['0|0|NULL|NULL|NULL|NULL']);
  });

  it('sums and averages decimals exactly', async () => {
    const amounts = single(['12345678901234567.89', '0.01', '0.10']);
    const { flow, component, sheet } = given({ amount: dt('DT_NUMERIC', 21, 2) }, amounts, 'aggregate');
    summarize(sheet, 'amount', 'Sum', 'Average');
    expect(await flow.lines(component)).toEqual(['12345678901234568.00|4115226300411522.666667']);
    sheet.set('Average', { 'Type or comparison': dt('DT_NUMERIC', 21, 2) });
    expect(await flow.lines(component)).toEqual(['12345678901234568.00|4115226300411522.67']);
  });

  it('fails on an overflow, and names the column', async () => {
    const { flow, sheet } = given({ n: dt('DT_I8') }, single(['9223372036854775807', 1]), 'aggregate');
    summarize(sheet, 'n', 'Sum');
    expect((await flow.run()).error).toMatch(/Aggregate.*Sum/);
  });

  it.each(['Sum', 'Average'])('fails when the %s of floats overflows, and passes an infinity on', async (operation) => {
    const of = (...values) => {
      const designed = given({ n: dt('DT_R8') }, single(values), 'aggregate');
      summarize(designed.sheet, 'n', operation);
      return designed;
    };
    expect((await of('1e308', '1e308', '1').flow.run()).error).toMatch(/Aggregate.*out of range for DT_R8/);
    const { flow, component } = of('-Infinity', '1', null, '2');
    expect(await flow.lines(component)).toEqual(['-Infinity']);
  });

  it('groups and counts text by the declared rule, and spells a group as its first row does', async () => {
    const { flow, component, sheet } = given(
      { k: text(), v: text() },
      [
        ['Ab', 'é'],
        ['AB', 'e'],
        ['x', 'e'],
      ],
      'aggregate',
    );
    sheet.do('Group by', 'k').set('k', { 'Type or comparison': { ignoreCase: true } });
    summarize(sheet, 'v', 'Count distinct');
    sheet.set('v', { 'Type or comparison': { ignoreAccents: true } });
    expect(await flow.lines(component)).toEqual(['Ab|1', 'x|1']);
  });

  it('has its own aggregations on each output', async () => {
    const { flow, component, sheet } = given({ k: text(), n: int }, rows, 'aggregate');
    sheet.do('Group by', 'k').do('Add an output').grid('Output 2').do('Summarize', 'n');
    const run = await flow.run();
    expect([linesOf(run, component), linesOf(run, component, 'Output 2')]).toEqual([['b', 'NULL', 'a'], ['18']]);
  });

  it('refuses to sum text', () => {
    const { flow, sheet } = given({ k: text() }, [], 'aggregate');
    summarize(sheet, 'k', 'Sum');
    expect(flow.messages()).toEqual([
      'k DT_WSTR(20) is not a number, so it has no sum. Convert it first, or count it.',
    ]);
  });
});
