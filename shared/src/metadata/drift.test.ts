import { expect, test } from 'vitest';
import { dt } from '../types/index.ts';
import { describeChange, driftOf } from './drift.ts';

test('a constraint is called a change only on a column that its database has described', () => {
  const imported = { name: 'id', type: dt('DT_I4') };
  const described = { ...imported, nativeType: 'int' };
  const changesFrom = (stored) => driftOf([stored], [{ ...described, notNull: true }]).map(describeChange);
  expect(changesFrom(described)).toEqual(['id has another default or constraint']);
  expect(changesFrom(imported)).toEqual(['id has a default or constraint that the package does not know yet']);
});
