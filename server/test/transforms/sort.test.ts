import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { given, int, single, text } from './designer.ts';

describe('Sort', () => {
  const rows = [
    ['west', 1, 'a'],
    ['east', 1, 'b'],
    [null, 5, 'c'],
    ['east', 2, 'd'],
    ['east', 1, 'e'],
    ['east', null, 'f'],
  ];
  const sorting = (properties = {}) => given({ region: text(), year: int, tag: text() }, rows, 'sort', properties);

  it('passes every column on when attached, and asks for a key', () => {
    const { flow, component } = sorting();
    expect(flow.typedColumns(component)).toEqual(['region DT_WSTR(20)', 'year DT_I4', 'tag DT_WSTR(20)']);
    expect(flow.messages()).toEqual(['Sort has nothing to sort by. Add a key.']);
  });

  it('puts NULLs lowest, keeps the order of equal keys, and marks its output as sorted', async () => {
    const { flow, component, sheet } = sorting();
    sheet.do('Add a key', 'region', 'year').set('year', { Order: 'Descending' });
    expect(await flow.lines(component)).toEqual([
      'NULL|5|c',
      'east|2|d',
      'east|1|b',
      'east|1|e',
      'east|NULL|f',
      'west|1|a',
    ]);
    expect(flow.order(component)).toEqual(['region', '-year']);
    expect(flow.analyze().components.get(component.id).subtitle).toBe('By region, year ↓');
  });

  it('reorders, replaces and removes keys, and refuses one twice', () => {
    const { flow, component, sheet } = sorting();
    sheet.do('Add a key', 'region', 'year').set('year', { Order: 'Descending' }).press('moveUp', 'year');
    expect(flow.order(component)).toEqual(['-year', 'region']);
    sheet.set('year', { Column: 'tag' });
    expect(flow.order(component)).toEqual(['-tag', 'region']);
    expect(() => sheet.do('Add a key', 'region')).toThrow('region is already a key.');
    sheet.press('remove', 'tag');
    expect(flow.order(component)).toEqual(['region']);
  });

  it('sorts by a column that it does not pass on, and claims only the order that can be seen', async () => {
    const { flow, component, sheet } = sorting();
    sheet.do('Add a key', 'region', 'year', 'tag').set('year', { 'Pass on': false });
    expect(await flow.lines(component)).toEqual(['NULL|c', 'east|f', 'east|b', 'east|e', 'east|d', 'west|a']);
    expect(flow.order(component)).toEqual(['region']);
  });

  it('keeps the first row of each key when it removes duplicates', async () => {
    const { flow, component, sheet } = sorting({ eliminateDuplicates: true });
    sheet.do('Add a key', 'region');
    expect(await flow.lines(component)).toEqual(['NULL|5|c', 'east|1|b', 'west|1|a']);
  });

  it.each([
    [{}, ['a', 'A', 'á', 'a ', 'b', 'B']],
    [{ ignoreCase: true }, ['A', 'á', 'a ', 'B']],
    [{ ignoreCase: true, ignoreAccents: true }, ['á', 'a ', 'B']],
    [{ ignoreCase: true, ignoreAccents: true, ignoreTrailingSpaces: true }, ['á', 'B']],
  ])('sorts text as a dictionary does, and finds duplicates by the rule %j', async (Comparison, expected) => {
    const values = single(['B', 'á', 'A', 'b', 'a', 'a ']);
    const { flow, component, sheet } = given({ word: text() }, values, 'sort', { eliminateDuplicates: true });
    sheet.do('Add a key', 'word').set('word', { Comparison });
    expect(await flow.lines(component)).toEqual(expected);
  });

  it('sorts GUIDs that start with a digit before those that start with a letter', async () => {
    const guids = ['F', '1', 'A', '9'].map((first) => `{${first}0000000-0000-0000-0000-000000000000}`);
    const { flow, component, sheet } = given({ id: dt('DT_GUID') }, single(guids), 'sort');
    sheet.do('Add a key', 'id');
    expect((await flow.lines(component)).map((guid) => guid[1])).toEqual(['1', '9', 'A', 'F']);
  });

  it('offers to pass on columns that arrive only after the path', () => {
    const { flow, source, component } = given({ first: int }, [], 'multicast');
    const output = source.output('Output');
    output.removeColumn(output.value.columns[0].id);
    const sort = flow.after(component, 'sort');
    output.addColumn({ name: 'late', type: int });
    flow.applyFix('Pass every column on');
    expect(flow.typedColumns(sort)).toEqual(['late DT_I4']);
  });
});
