import { describe, expect, it } from 'vitest';
import { given, int, linesOf, single } from './designer.ts';

function splitting(values, cases) {
  const design = given({ n: int }, single(values), 'conditionalSplit');
  for (const [Output, Condition] of Object.entries(cases))
    design.sheet.do('Add a case').set('Case 1', { Condition, Output });
  const outputs = async () => {
    const run = await design.flow.run();
    return Object.fromEntries(design.component.outputs.map(({ name }) => [name, linesOf(run, design.component, name)]));
  };
  return { ...design, outputs };
}

describe('Conditional Split', () => {
  it('sends a row to the first true case only, in the order that its user sets', async () => {
    const { sheet, outputs } = splitting([20, 1, 7, 30], { Large: 'n > 10', Medium: 'n > 5' });
    expect(await outputs()).toEqual({ Large: ['20', '30'], Medium: ['7'], Default: ['1'], Errors: [] });
    sheet.press('moveUp', 'Medium').set('Default', { Output: 'Small' });
    expect(await outputs()).toEqual({ Medium: ['20', '7', '30'], Large: [], Small: ['1'], Errors: [] });
  });

  it('sends every row to the default when it has no cases', async () => {
    expect(await splitting([1, null], {}).outputs()).toEqual({ Default: ['1', 'NULL'], Errors: [] });
  });

  it('fails on a NULL condition', async () => {
    const { flow } = splitting([1, null], { Large: 'n > 10' });
    const { error, fault } = await flow.run();
    expect(fault).toMatchObject({ code: -1071607764, columnName: 'Large' });
    expect(error).toMatch(/Conditional Split.*The condition is NULL/);
  });

  it('counts an ignored failure as false, and goes on to the next case', async () => {
    const { flow, component, outputs } = splitting([null, 0, 1], { Large: '10 / n > 5', Missing: 'ISNULL(n)' });
    flow.dispose(component, 'Large', 'ignore');
    expect(await outputs()).toEqual({ Large: ['1'], Missing: ['NULL'], Default: ['0'], Errors: [] });
  });

  it('redirects the failures of all its cases, in the order of the rows', async () => {
    const { flow, component } = splitting([2, null, 0, 9], { First: '10 / n > 50', Second: '10 / (n - 2) > 0' });
    for (const name of ['First', 'Second']) flow.dispose(component, name, 'redirect');
    const run = await flow.run();
    expect(
      run
        .records(component, 'Errors')
        .map(({ n, ErrorCode, ErrorColumn, ErrorColumnName }) => [n, ErrorCode, ErrorColumn, ErrorColumnName]),
    ).toEqual([
      ['2', '-1073442716', '0', 'Second'],
      [null, '-1071607764', '0', 'First'],
      ['0', '-1073442716', '0', 'First'],
    ]);
    expect(run.rows(component, 'Second')).toEqual([['9']]);
  });

  it('does not try a case on a row that an earlier one took', async () => {
    const { outputs } = splitting([null, 0, 5], { Missing: 'ISNULL(n)', Zero: 'n == 0', Rest: '10 / n == 2' });
    expect(await outputs()).toEqual({ Missing: ['NULL'], Zero: ['0'], Rest: ['5'], Default: [], Errors: [] });
  });

  it('asks for a condition that is true or false, and for a default output', () => {
    const { flow, component, sheet } = splitting([], { Odd: 'n % 2' });
    expect(flow.messages()).toEqual([expect.stringContaining('The condition of Odd gives DT_I4, not true or false.')]);
    sheet.press('remove', 'Odd').do('Add a case');
    component.removeOutput('Default');
    expect(flow.codes()).toEqual(['default-output', 'no-expression']);
    flow.applyFix('Add one');
    expect(flow.codes()).toEqual(['no-expression']);
  });
});
