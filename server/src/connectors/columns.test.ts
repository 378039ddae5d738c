import { expect, test } from 'vitest';
import { locateColumns, withUniqueNames } from './columns.ts';

const named = (...names) => names.map((name) => ({ name }));
const query = { kind: 'query', sql: '', parameterTypes: [] };

test('unnamed and repeated columns get names that no other column has', () => {
  expect(withUniqueNames(named('id', '', 'id', 'id_2', 'ID'))).toEqual(named('id', 'Column2', 'id_3', 'id_2', 'ID'));
});

test('a column is found in another letter case only when there is no doubt', () => {
  const places = locateColumns(named('cost', 'QTY'), named('qty', 'Cost', 'cost'), query);
  expect(places.map(({ index }) => index)).toEqual([2, 0]);
  expect(() => locateColumns(named('COST'), named('Cost', 'cost'), query)).toThrow('has no column COST');
});
