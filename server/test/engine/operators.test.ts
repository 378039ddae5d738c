import { compare, convert, errorCodesFrom, literal } from '@millrace/shared/plan';
import { dt, unboundedText } from '@millrace/shared/types';
import { describe, expect, it } from 'vitest';
import { OperatorFlow } from './operator.ts';

const [int, long, text] = [dt('DT_I4'), dt('DT_I8'), dt('DT_WSTR', 10)];
const errorColumns = { code: 'code', column: 'column', columnName: 'columnName', value: 'value', reason: 'reason' };
const guard = (name, onError, onTruncation = onError) => ({
  onError,
  onTruncation,
  codes: errorCodesFrom(100),
  column: { name, number: 7 },
});
const plus = (left, right) => ({ op: 'binary', operator: '+', left, right, type: left.type });

/** Runs `lower` on sources given as `[columns, rows]`. Rows come back as text joined by `|`, with `∅` for NULL. */
async function run(sources, columns, lower) {
  const flow = new OperatorFlow();
  const inputs = sources.map(([columns, rows], index) => flow.rows(columns, rows, `Source ${index + 1}`));
  const operator = flow.operator(inputs, columns, lower);
  const result = await flow.run();
  if (result.status !== 'succeeded') return result;
  expect(result.count(operator)).toBe(result.rows(operator).length);
  return { ...result, lines: result.rows(operator).map((row) => row.map((value) => value ?? '∅').join('|')) };
}

describe('a projection', () => {
  const source = [
    { a: text, b: text },
    [
      ['1', 'ok'],
      ['x', 'long'],
      ['3', 'long'],
      [null, null],
    ],
  ];
  const converting = (rows, first, second) =>
    rows.project([
      { id: 'n', value: convert(rows.column('a'), int), guard: guard('a', first) },
      { id: 's', value: convert(rows.column('b'), dt('DT_WSTR', 2)), guard: guard('b', second) },
    ]);
  const converted = { n: int, s: dt('DT_WSTR', 2) };
  const explained = { a: text, code: int, column: int, columnName: unboundedText, value: unboundedText };

  it('fails on the first bad row, and names the component, source row, column and value', async () => {
    const { error } = await run([source], converted, (rows) => converting(rows, 'fail', 'fail'));
    expect(error).toMatch(/^Operator failed on row 2 of Source 1, column a, value "x": /);
  });

  it('leaves NULL for an ignored error and the short value for an ignored truncation', async () => {
    const { lines } = await run([source], converted, (rows) => converting(rows, 'ignore', 'ignore'));
    expect(lines).toEqual(['1|ok', '∅|lo', '3|lo', '∅|∅']);
  });

  it('lets the first mark that is not ignored decide', async () => {
    const rejected = (first) =>
      run([source], explained, (rows) => converting(rows, first, 'redirect').rejects(errorColumns));
    expect((await rejected('redirect')).lines).toEqual(['x|100|7|a|x', '3|101|7|b|long']);
    expect((await rejected('ignore')).lines).toEqual(['x|101|7|b|long', '3|101|7|b|long']);
    const { error } = await run([source], converted, (rows) => converting(rows, 'redirect', 'fail'));
    expect(error).toContain('row 3 of Source 1, column b, value "long"');
  });

  it('warns of rows that are redirected to nowhere', async () => {
    const { lines, messages, errorRows } = await run([source], converted, (rows) =>
      converting(rows, 'redirect', 'ignore'),
    );
    expect(lines).toEqual(['1|ok', '3|lo', '∅|∅']);
    expect(messages).toMatchObject([
      { severity: 'warning', text: expect.stringContaining('1 row went to the error output') },
    ]);
    expect(errorRows).toMatchObject([{ source: 'row 2 of Source 1', columnName: 'a', value: 'x', code: 100 }]);
  });

  it('does not fail on a row that a filter has dropped', async () => {
    const { lines } = await run([source], converted, (rows) =>
      converting(rows.filter(compare(rows.column('b'), '==', literal(text, 'ok'))), 'fail', 'fail'),
    );
    expect(lines).toEqual(['1|ok']);
  });

  it('reads an unusual spelling that follows many usual ones', async () => {
    const rows = [...Array.from({ length: 5000 }, (_, n) => [String(n), 'é']), ['7.0', 'éé']];
    const { lines } = await run([[source[0], rows]], converted, (input) => converting(input, 'fail', 'fail'));
    expect(lines).toEqual([...rows.slice(0, -1).map((row) => row.join('|')), '7|éé']);
  });

  it('keeps order, values and source rows through a chain of 150', async () => {
    const chain = (rows) =>
      Array.from({ length: 150 }).reduce(
        (chained) => chained.project([{ id: 'n', value: plus(chained.column('n'), literal(int, '1')) }]),
        rows,
      );
    expect((await run([[{ n: int }, [[5], [null], [0]]]], { n: int }, chain)).lines).toEqual(['155', '∅', '150']);
    expect((await run([[{ n: int }, [[5], [2 ** 31 - 140]]]], { n: int }, chain)).error).toContain('row 2 of Source 1');
  });
});

describe('a join', () => {
  const left = [{ l: text }, [['b'], [null], ['A'], ['z']]];
  const right = [
    { r: text, n: int },
    [
      ['a', 1],
      ['b', 2],
      ['q', 3],
      [null, 4],
      ['b', 5],
    ],
  ];
  const join = (settings, comparison = undefined) =>
    run([left, right], { l: text, n: int }, (l, r) =>
      l.join(r, { keys: [{ left: 'l', right: 'r', comparison }], nullsMatch: false, ...settings }),
    );

  it.each([
    [{ type: 'inner' }, ['b|2', 'b|5']],
    [{ type: 'inner', nullsMatch: true }, ['b|2', 'b|5', '∅|4']],
    [{ type: 'left' }, ['b|2', 'b|5', '∅|∅', 'A|∅', 'z|∅']],
    [{ type: 'full' }, ['b|2', 'b|5', '∅|∅', 'A|∅', 'z|∅', '∅|1', '∅|3', '∅|4']],
    [{ type: 'left', firstMatchOnly: true, nullsMatch: true }, ['b|2', '∅|4', 'A|∅', 'z|∅']],
    [{ type: 'inner', firstMatchOnly: true }, ['b|2']],
  ])('follows the left order, then the right: %j', async (settings, lines) => {
    expect((await join(settings)).lines).toEqual(lines);
  });

  it('compares as told, and warns of repeated reference keys', async () => {
    const { lines, messages } = await join({ type: 'inner', firstMatchOnly: true }, { ignoreCase: true });
    expect(lines).toEqual(['b|2', 'A|1']);
    expect(messages).toMatchObject([{ text: expect.stringContaining('1 row of the reference repeated') }]);
  });

  it('looks up in its own input, several times over, and keeps the order of many rows', async () => {
    const count = 20_000;
    const numbers = Array.from({ length: count }, (_, index) => [(index * 7919) % count]);
    const { lines } = await run([[{ n: int }, numbers]], { n: int, k3: int }, (rows) =>
      [1, 2, 3].reduce((chained, step) => {
        const reference = rows.select([
          { id: `key${step}`, value: rows.column('n') },
          { id: `k${step}`, value: plus(rows.column('n'), literal(int, '1')) },
        ]);
        const keys = [{ left: step === 1 ? 'n' : `k${step - 1}`, right: `key${step}` }];
        return chained.join(reference, { type: 'left', keys, nullsMatch: false, firstMatchOnly: true });
      }, rows),
    );
    expect(lines).toEqual(numbers.map(([n]) => `${n}|${n + 3 > count ? '∅' : n + 3}`));
  });
});

describe('an aggregate', () => {
  const money = dt('DT_NUMERIC', 10, 2);
  const sales = [
    { k: text, v: money },
    [
      ['b', null],
      ['A', '1.00'],
      ['B', '0.10'],
      ['a', '1.01'],
      [null, null],
      ['a', '0.00'],
    ],
  ];
  const measure = (fn, type) => ({ id: fn, name: fn, fn, column: 'v', type });
  const types = (measures) => Object.fromEntries(measures.map(({ id, type }) => [id, type]));
  const measures = [
    ...['countAll', 'count', 'countDistinct'].map((fn) => measure(fn, long)),
    ...['sum', 'minimum', 'maximum', 'first'].map((fn) => measure(fn, money)),
    measure('average', dt('DT_NUMERIC', 38, 6)),
  ];

  it('gives groups in order of first appearance, spelled as they first were', async () => {
    const groups = [{ column: 'k', comparison: { ignoreCase: true } }];
    const { lines } = await run([sales], { k: text, ...types(measures) }, (rows) =>
      rows.aggregate({ groups, measures }),
    );
    expect(lines).toEqual([
      'b|2|1|1|0.10|0.10|0.10|∅|0.100000',
      'A|3|3|3|2.01|0.00|1.01|1.00|0.670000',
      '∅|1|0|0|∅|∅|∅|∅|∅',
    ]);
  });

  it('gives one row for no groups, even from no rows', async () => {
    const { lines } = await run([[sales[0], []]], types(measures), (rows) => rows.aggregate({ groups: [], measures }));
    expect(lines).toEqual(['0|0|0|∅|∅|∅|∅|∅']);
  });

  it('fails when a measure overflows its type', async () => {
    const total = [measure('sum', int)];
    const { error } = await run([[{ v: int }, [[2 ** 31 - 1], [1]]]], types(total), (rows) =>
      rows.aggregate({ groups: [], measures: total }),
    );
    expect(error).toContain('column sum, value "2147483648"');
  });
});

describe('order', () => {
  const letters = [
    { s: text, n: int },
    [
      ['b', 1],
      ['B', 2],
      [null, 3],
      ['a', 4],
      ['b', 5],
    ],
  ];
  const places = async (lower) => (await run([letters], { n: int }, lower)).lines.join('');

  it('sorts stably, with NULLs lowest and text in dictionary order', async () => {
    const ignoringCase = [{ column: 's', comparison: { ignoreCase: true } }];
    expect(await places((rows) => rows.sort([{ column: 's' }]))).toBe('34152');
    expect(await places((rows) => rows.sort([{ column: 's', descending: true }]))).toBe('21543');
    expect(await places((rows) => rows.sort(ignoringCase))).toBe('34125');
    expect(await places((rows) => rows.sort(ignoringCase, { distinct: true }))).toBe('341');
  });

  it('concatenates branches, or restores their order', async () => {
    const branches = (rows) =>
      ['>=', '<='].map((operator) => rows.filter(compare(rows.column('n'), operator, literal(int, '3'))));
    expect(await places((rows, builder) => builder.union(branches(rows), 'concatenate'))).toBe('345123');
    expect(await places((rows, builder) => builder.union(branches(rows), 'interleave'))).toBe('123345');
  });

  it('still knows the source row after a union and a sort', async () => {
    const { error } = await run(
      [
        [{ s: text }, [['1']]],
        [{ s: text }, [['2'], ['!']]],
      ],
      { n: int },
      (a, b, builder) => {
        const sorted = builder.union([a, b], 'concatenate').sort([{ column: 's' }]);
        return sorted.project([{ id: 'n', value: convert(sorted.column('s'), int) }]);
      },
    );
    expect(error).toContain('row 2 of Source 2');
  });

  const numbers = async (value, source = letters) =>
    (await run([source], { w: long }, (rows) => rows.window('w', value))).lines;

  it('numbers rows within partitions and by runs', async () => {
    expect((await numbers({ fn: 'rowNumber', partitionBy: ['s'] })).join('')).toBe('11112');
    const runs = [{ s: text }, [[null], [null], ['a'], ['a'], [null]]];
    expect((await numbers({ fn: 'runNumber', columns: ['s'] }, runs)).join('')).toBe('11223');
  });

  it('deals out random numbers evenly, and the same ones for a seed', async () => {
    const many = [{ n: int }, Array.from({ length: 5000 }, () => [0])];
    const random = await numbers({ fn: 'random', seed: 1 }, many);
    expect(random.filter((value) => value < 100_000).length / 5000).toBeCloseTo(0.1, 1);
    expect(await numbers({ fn: 'random', seed: 1 }, many)).toEqual(random);
    expect(await numbers({ fn: 'random', seed: 2 }, many)).not.toEqual(random);
    expect((await numbers({ fn: 'shuffledRowNumber', seed: 1 })).toSorted().join('')).toBe('12345');
  });
});
