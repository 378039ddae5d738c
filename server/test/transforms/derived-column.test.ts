import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { given, int, single, text } from './designer.ts';

const derive = (sheet, Column, Expression) => sheet.do('Add a column').set('New column', { Expression, Column });

describe('Derived Column', () => {
  it('adds and replaces columns, and shows every expression the row as it arrived', async () => {
    const columns = { qty: int, price: dt('DT_NUMERIC', 10, 2), note: text() };
    const { flow, component, sheet } = given(
      columns,
      [
        [2, '19.99', ' a '],
        [null, '1.00', null],
      ],
      'derivedColumn',
    );
    sheet.do('Replace a column', 'qty').set('qty', { Expression: 'qty * 100' });
    derive(sheet, 'amount', '(DT_NUMERIC,18,2)(qty * price)');
    derive(sheet, 'clean', 'UPPER(TRIM(note))');
    expect(flow.typedColumns(component).slice(3)).toEqual(['amount DT_NUMERIC(18,2)', 'clean DT_WSTR(20)']);
    expect(await flow.lines(component)).toEqual(['200|19.99| a |39.98|A', 'NULL|1.00|NULL|NULL|NULL']);
  });

  it('keeps the type of a replaced column, and lets go of it again', async () => {
    const { flow, component, sheet } = given({ n: int }, single([7]), 'derivedColumn');
    sheet.do('Replace a column', 'n').set('n', { Expression: '"4" + "2"' });
    expect([flow.typedColumns(component), await flow.lines(component)]).toEqual([['n DT_I4'], ['42']]);
    sheet.press('remove', 'n');
    expect([component.value.inputs[0].columns, await flow.lines(component)]).toEqual([[], ['7']]);
  });

  it('reads variables', async () => {
    const { flow, component, sheet } = given({ n: int }, single([7]), 'derivedColumn');
    flow.edit.putVariable({ name: 'Step', type: int, value: '1' });
    derive(sheet, 'next', 'n + @[User::Step]');
    expect((await flow.run({ variables: { 'User::Step': '5' } })).rows(component)).toEqual([['7', '12']]);
  });

  it('ends the sort order at a key that it replaces', () => {
    const { flow, component: sort, sheet } = given({ a: int, b: int }, [], 'sort');
    sheet.do('Add a key', 'a', 'b');
    const derived = flow.after(sort, 'derivedColumn');
    flow.sheet(derived).do('Replace a column', 'b');
    expect(flow.order(derived)).toEqual(['a']);
  });

  it('says once what is wrong with each column', () => {
    const { flow, sheet } = given({ id: dt('DT_GUID') }, [], 'derivedColumn');
    sheet.do('Add a column');
    expect(flow.messages()).toEqual(['New column has no expression. Write one, or remove the column.']);
    sheet.set('New column', { Expression: 'id +' });
    expect(flow.codes()).toEqual(['expression-parse']);
    sheet.set('New column', { Expression: 'id', Type: int });
    expect(flow.messages()).toEqual([
      expect.stringContaining('The result DT_GUID cannot be converted to New column DT_I4.'),
    ]);
  });
});

describe('renaming a column', () => {
  it('updates the expressions that use it', async () => {
    const { flow, source, component, sheet } = given({ qty: int }, single([1, 9]), 'derivedColumn');
    derive(sheet, 'twice', 'qty * 2 + LEN("qty")');
    const split = flow.after(component, 'conditionalSplit');
    const cases = flow.sheet(split).do('Add a case').set('Case 1', { Condition: 'twice > qty + 5' });

    source.output('Output').renameColumn(flow.column(component, 'qty'), 'Units sold');
    sheet.set('twice', { Column: 'double' });

    expect(sheet.shown[0][2]).toBe('[Units sold] * 2 + LEN("qty")');
    expect(cases.shown[0][1]).toBe('double > [Units sold] + 5');
    expect(await flow.lines(split, 'Case 1')).toEqual(['9|21']);
  });
});
