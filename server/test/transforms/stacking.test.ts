import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { Designer, given, int, linesOf, single, text } from './designer.ts';

function twoSources() {
  const flow = new Designer();
  const first = flow.rows({ id: int, name: text(5), city: text() }, [
    [3, 'c', 'Oslo'],
    [1, 'a', null],
    [3, 'c', 'Oslo'],
  ]);
  const second = flow.rows({ NAME: text(12), Id: dt('DT_I8') }, [
    ['longer name', '9007199254740993'],
    ['b', 3],
    ['n', null],
  ]);
  return { flow, first, second };
}

const inputNames = ({ inputs }) => inputs.map(({ name }) => name);

describe('Union All', () => {
  it('takes its columns from the first input, maps the next by name, widens types and keeps duplicates', async () => {
    const { flow, first, second } = twoSources();
    const union = flow.combine('unionAll', [first, second]);
    expect(flow.sheet(union).shown).toEqual([
      ['id', 'id', 'Id', 'DT_I8'],
      ['name', 'name', 'NAME', 'DT_WSTR(12)'],
      ['city', 'city', 'NULL', 'DT_WSTR(20)'],
    ]);
    expect(await flow.lines(union)).toEqual([
      '3|c|Oslo',
      '1|a|NULL',
      '3|c|Oslo',
      '9007199254740993|longer name|NULL',
      '3|b|NULL',
      'NULL|n|NULL',
    ]);
  });

  it('always has one spare input, through its path hooks', () => {
    const { flow, first, second } = twoSources();
    const union = flow.add('unionAll');
    const paths = [first, second].map((source) => flow.attach(source, union));
    expect(inputNames(union)).toEqual(['Input 1', 'Input 2', 'Input 3']);
    flow.edit.detachPath(paths[1]);
    expect(inputNames(union)).toEqual(['Input 1', 'Input 2']);
    expect(flow.codes()).toEqual([]);
    flow.edit.detachPath(paths[0]);
    expect(inputNames(union)).toEqual(['Input 1']);
  });

  it('keeps its lineage ids, its mappings and the order of its inputs when a component is put into a path', async () => {
    const { flow, first, second } = twoSources();
    const union = flow.add('unionAll');
    const [path] = [first, second].map((source) => flow.attach(source, union));
    flow.sheet(union).set('name', { 'Input 1': 'city', 'Output column': 'place' });
    const before = [flow.columnsOf(union), await flow.lines(union)];
    flow.edit.detachPath(path);
    flow.attach(flow.after(first, 'copyColumn'), union);
    expect([flow.columnsOf(union), await flow.lines(union)]).toEqual(before);
  });

  it('names the columns that no type can hold together, and takes a declared type for them', async () => {
    const flow = new Designer();
    const union = flow.combine('unionAll', [flow.rows({ code: int }, [[7]]), flow.rows({ code: text(3) }, [['x']])]);
    expect(flow.messages()).toEqual([
      'code DT_I4 and code DT_WSTR(3) cannot both fill code, as no type holds the values of both. Convert one of them first.',
    ]);
    flow.sheet(union).set('code', { Type: text() });
    expect(await flow.lines(union)).toEqual(['7', 'x']);
  });

  it('fails the run, rather than shorten a value that its declared type cannot hold', async () => {
    const { flow, first, second } = twoSources();
    flow.sheet(flow.combine('unionAll', [first, second])).set('name', { Type: text(5) });
    expect((await flow.run()).fault).toMatchObject({ columnName: 'name', value: 'longer name' });
  });

  it('warns of columns that may be the same under two names, and adds a column from a later input', async () => {
    const flow = new Designer();
    const sources = [flow.rows({ id: int, zip: int }, [[1, 10]]), flow.rows({ id: int, postcode: int }, [[2, 20]])];
    const union = flow.combine('unionAll', sources);
    expect(flow.messages()).toEqual([
      expect.stringContaining('Input 2 gives NULL for zip, and does not pass on postcode.'),
    ]);
    flow.sheet(union).do('Add from Input 2', 'postcode');
    expect(flow.codes()).toEqual([]);
    expect(await flow.lines(union)).toEqual(['1|10|NULL', '2|NULL|20']);
  });

  it('warns of an input with nothing mapped, whose rows are NULLs as in SSIS', async () => {
    const flow = new Designer();
    const union = flow.combine('unionAll', [flow.rows({ a: int }, [['1']]), flow.rows({ b: int }, [['2']])]);
    expect(flow.codes()).toEqual(['nothing-mapped']);
    expect(await flow.lines(union)).toEqual(['1', 'NULL']);
  });
});

describe('Merge', () => {
  it('interleaves unsorted inputs by its own keys, the first input first among equals', async () => {
    const { flow, first, second } = twoSources();
    const merge = flow.combine('merge', [first, second]);
    expect(flow.codes()).toEqual(['no-keys']);
    flow.sheet(merge).do('Add a key', 'id');
    expect(await flow.lines(merge)).toEqual([
      'NULL|n|NULL',
      '1|a|NULL',
      '3|c|Oslo',
      '3|c|Oslo',
      '3|b|NULL',
      '9007199254740993|longer name|NULL',
    ]);
    expect(flow.order(merge)).toEqual(['id']);
  });

  it('takes its keys from a sorted input', async () => {
    const { flow, component: sort, sheet } = given({ n: int }, single([1, 5]), 'sort');
    sheet.do('Add a key', 'n').set('n', { Order: 'Descending' });
    const merge = flow.combine('merge', [sort, flow.rows({ n: int }, single([2, 9]))]);
    expect(await flow.lines(merge)).toEqual(['9', '5', '2', '1']);
  });
});

describe('Multicast', () => {
  it('does not show a change on one branch to another', async () => {
    const { flow, component: multicast } = given({ n: int }, single([1, null]), 'multicast');
    const [changed, untouched] = [flow.after(multicast, 'derivedColumn'), flow.after(multicast, 'copyColumn')];
    flow.sheet(changed).do('Replace a column', 'n').set('n', { Expression: 'n + 1' });
    const run = await flow.run();
    expect([linesOf(run, changed), linesOf(run, untouched)]).toEqual([
      ['2', 'NULL'],
      ['1', 'NULL'],
    ]);
  });
});
