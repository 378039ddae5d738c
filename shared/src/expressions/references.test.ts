import { expect, test } from 'vitest';
import {
  bindExpression,
  displayExpression,
  referencedColumnIds,
  referencedVariables,
  renameVariable,
  replaceColumnId,
} from './index.ts';

const columns = [
  ['qty', 'Qty'],
  ['first', 'First Name'],
  ['len', 'LEN'],
  ['true', 'True'],
  ['type', 'DT_I4'],
  ['odd', 'a]b'],
  ['age1', 'Age'],
  ['age2', 'Age', 'My Lookup'],
].map(([id, name, componentName = 'Src']) => ({ id, name, componentName }));

test.each([
  ['Qty  *\n2', '#{qty}  *\n2'],
  ['LEN([First Name]) + LEN', 'LEN(#{first}) + #{len}'],
  ['"Qty" + @Qty + qty', '"Qty" + @Qty + qty'],
  ['(DT_I4)[DT_I4] > 0 == [True]', '(DT_I4)#{type} > 0 == #{true}'],
  ['Src.Age + [My Lookup].Age + Age', '#{age1} + #{age2} + Age'],
  ['Other.Qty', 'Other.Qty'],
  ['(Qty + [Fir', '(#{qty} + [Fir'],
  ['Qty + "open Qty', '#{qty} + "open Qty'],
])('%j is stored as %j, and shown as it was written', (written, stored) => {
  expect(bindExpression(written, columns)).toBe(stored);
  expect(displayExpression(stored, columns)).toBe(written);
});

test('a renamed column is shown by its new name', () => {
  const renamed = [{ id: 'qty', name: 'Units Sold', componentName: 'Src' }];
  expect(displayExpression(bindExpression('Qty + 1', columns), renamed)).toBe('[Units Sold] + 1');
});

test('an id stays as it is when its column has gone, or when no name can reach it', () => {
  expect(displayExpression('#{gone} + #{odd}', columns)).toBe('#{gone} + #{odd}');
});

test('column ids are listed once and replaced everywhere, except inside strings', () => {
  const stored = '#{a} + #{ab} + #{a} + #147 + "#{c}"';
  expect(referencedColumnIds(stored)).toEqual(['a', 'ab', '147']);
  expect(replaceColumnId(stored, 'a', 'z')).toBe('#{z} + #{ab} + #{z} + #147 + "#{c}"');
});

test('a variable is renamed in each of its spellings, and its namesakes are not', () => {
  const text = '@V + @[User::V] + @[$Package::V] + @VV + "@V"';
  expect(referencedVariables(text)).toEqual(['V', 'User::V', '$Package::V', 'VV']);
  expect(renameVariable(text, 'User::V', 'User::My W')).toBe('@[My W] + @[User::My W] + @[$Package::V] + @VV + "@V"');
  expect(renameVariable(text, '$Package::V', '$Package::W')).toBe('@V + @[User::V] + @[$Package::W] + @VV + "@V"');
});
