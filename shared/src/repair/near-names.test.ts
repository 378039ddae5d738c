import { expect, test } from 'vitest';
import { pairByNearName, pairWithoutAffixes } from './near-names.ts';

const named = (...names) => names.map((name) => ({ name }));
const names = (pairs) => [...pairs].map(([left, right]) => `${left.name}>${right.name}`);

test('abbreviated names find their long forms', () => {
  const pairs = pairByNearName(named('cust_nm', 'qty', 'OrderID', 'note'), named('Quantity', 'ord_id', 'CustomerName'));
  expect(names(pairs)).toEqual(['cust_nm>CustomerName', 'qty>Quantity', 'OrderID>ord_id']);
});

test('a near name with two candidates, or another number, is left to the user', () => {
  expect(names(pairByNearName(named('amt'), named('Amount', 'Amortisation')))).toEqual([]);
  expect(names(pairByNearName(named('amt', 'amnt'), named('Amount')))).toEqual([]);
  expect(names(pairByNearName(named('addr12'), named('Address112')))).toEqual([]);
});

test('a prefix and a suffix are ignored on either side', () => {
  const pairs = pairWithoutAffixes(named('src_order_id', 'sku'), named('SKU_new', 'OrderId'), {
    prefix: 'SRC_',
    suffix: '_new',
  });
  expect(names(pairs).sort()).toEqual(['sku>SKU_new', 'src_order_id>OrderId']);
});
