import { checkExpression } from '@millrace/shared/expressions';
import { dt, exactRange } from '@millrace/shared/types';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { evaluate } from '../engine/evaluate.ts';
import { openWorkbench } from '../engine/open-workbench.ts';
import { evaluateCounting } from './counting.ts';

const workbench = await openWorkbench();
afterAll(() => workbench.close());

function checked(text, a, b = a) {
  const variables = new Map(Object.entries({ 'User::a': a, 'User::b': b }));
  const declared = [...variables].map(([name, { type }]) => ({ name, type }));
  return { ...checkExpression(text, { columns: [], variables: declared }), variables };
}

const kinds = fc.constantFrom('DT_I1', 'DT_I2', 'DT_I4', 'DT_I8', 'DT_UI1', 'DT_UI2', 'DT_UI4', 'DT_UI8');
const values = kinds.map(dt).chain((type) => {
  const { min, max } = exactRange(type);
  return fc.constantFrom(...[min, 0, 1, 2, max - 1n, max].map(String), null).map((value) => ({ type, value }));
});
const terms = fc.oneof(
  fc.constantFrom('@a', '@b', '1', '1.0', '"1"', '(@a - @b)', '(@a + 1)', '(@a < @b)'),
  kinds.map((kind) => `(${kind})@a`),
);
const operators = fc.constantFrom('+', '-', '==', '!=', '<', '>', '<=', '>=', '*');

describe('counting without the engine', () => {
  it.each([
    ['@a + 1', '7', '8'],
    ['@a < 10', '7', 'true'],
    ['(DT_I8)@a - 8', '7', '-1'],
    ['@a + 1', '2147483647', undefined],
    ['@a + 1', null, undefined],
    ['@a + 1.0', '7', undefined],
  ])('takes %s with %s to %s', (text, value, expected) => {
    const { scalar, variables } = checked(text, { type: dt('DT_I4'), value });
    expect(evaluateCounting(scalar, variables)).toBe(expected);
  });

  it("gives the engine's value wherever it gives one", async () => {
    const property = fc.asyncProperty(fc.tuple(terms, operators, terms), values, values, async (words, a, b) => {
      const { scalar, variables } = checked(words.join(' '), a, b);
      const value = scalar && evaluateCounting(scalar, variables);
      fc.pre(value !== undefined);
      expect(await evaluate(workbench, scalar, { variables })).toEqual([{ value }]);
    });
    await fc.assert(property, { numRuns: 500 });
  });
});
