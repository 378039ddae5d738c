import { dt } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { Designer, given, int, single, text } from './designer.ts';

function joining(properties) {
  const flow = new Designer();
  const left = flow.rows({ id: int, l: text() }, [
    [2, 'a'],
    [null, 'b'],
    [4, 'c'],
    [2, 'd'],
  ]);
  const right = flow.rows({ ID: dt('DT_I8'), r: text() }, [
    [3, 'w'],
    [2, 'x'],
    [null, 'y'],
    [2, 'z'],
  ]);
  const join = flow.combine('mergeJoin', [left, right], properties);
  return { flow, join, sheet: flow.sheet(join).do('Add a key', 'id') };
}

const pairings = ['2|a|2|x', '2|a|2|z', '2|d|2|x', '2|d|2|z'];

describe('Merge Join', () => {
  it.each([
    [{ joinType: 'inner' }, ['NULL|b|NULL|y', ...pairings], ['id']],
    [{ joinType: 'inner', treatNullsAsEqual: false }, pairings, ['id']],
    [{ joinType: 'left', treatNullsAsEqual: false }, ['NULL|b|NULL|NULL', ...pairings, '4|c|NULL|NULL'], ['id']],
    [{ joinType: 'full' }, ['NULL|b|NULL|y', ...pairings, 'NULL|NULL|3|w', '4|c|NULL|NULL'], []],
  ])('gives every pairing of unsorted inputs, in key order: %j', async (properties, expected, order) => {
    const { flow, join } = joining(properties);
    expect(await flow.lines(join)).toEqual(expected);
    expect(flow.order(join)).toEqual(order);
  });

  it('joins two branches of one stream', async () => {
    const { flow, component: multicast } = given(
      { id: int, boss: int },
      [
        [1, null],
        [2, 1],
        [3, 2],
      ],
      'multicast',
    );
    const join = flow.combine('mergeJoin', [multicast, multicast]);
    flow.sheet(join).do('Add a key', 'boss').set('boss', { Right: 'id' });
    expect(flow.columnsOf(join).map(({ name }) => name)).toEqual(['id', 'boss', 'id 2', 'boss 2']);
    expect(await flow.lines(join)).toEqual(['2|1|1|NULL', '3|2|2|1']);
  });

  it('compares text by the declared rule, whatever the lengths', async () => {
    const flow = new Designer();
    const sources = [
      flow.rows({ k: dt('DT_STR', 2, 1252) }, single(['ab'])),
      flow.rows({ k: text(9) }, single(['AB', 'abc'])),
    ];
    const join = flow.combine('mergeJoin', sources);
    flow
      .sheet(join)
      .do('Add a key', 'k')
      .set('k', { Comparison: { ignoreCase: true } });
    expect(await flow.lines(join)).toEqual(['ab|AB']);
  });

  it('names a key that has no partner, and keys that cannot be compared', () => {
    const { flow, sheet } = joining({});
    sheet.do('Add a key', 'l');
    expect(flow.messages()).toEqual(['The key l has no partner in Right. Choose one.']);
    sheet.press('remove', 'l').set('id', { Right: 'r' });
    expect(flow.messages()).toEqual([expect.stringContaining('id DT_I4 and r DT_WSTR(20) cannot be compared')]);
  });
});
