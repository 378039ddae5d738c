import { describe, expect, test } from 'vitest';
import { described, Flow } from '../../test/flow.ts';
import { dt } from '../types/index.ts';
import { findUsages, lineageOf } from './index.ts';

const [int, text] = [dt('DT_I4'), dt('DT_WSTR', 20)];

/** Orders → Totals → Split → Load, with a branch from Split to Count that ignores the money. */
function design() {
  const flow = new Flow();
  const orders = flow.table('source', 'Orders', { id: int, qty: int, price: int, note: text });
  const totals = flow.after(orders, 'derivedColumn', { name: 'Totals' });
  totals.output('Output').addColumn({ name: 'total', expression: 'qty * price' });
  const split = flow.after(totals, 'multicast', { name: 'Split' });
  const load = flow.table('destination', 'Load', { ID: int, Total: int, Unused: int });
  flow.attach(split, load);
  load.input('Input').autoMap();
  flow.after(split, 'rowCount', { name: 'Count' });
  return { flow, orders, totals, load };
}

function trace(flow, component, name) {
  const at = { component: component.id, side: 'input', port: 'Input', column: flow.column(component, name) };
  const { way, origins, uses } = lineageOf(flow.document, flow.analyze(), at);
  const { components, paths } = flow.document.tasks[flow.id];
  const nameOf = (id) => components[id]?.name ?? `to ${nameOf(paths[id].to.component)}`;
  return {
    way: Object.fromEntries([...way].map(([id, names]) => [nameOf(id), [...names].sort().join()])),
    origins: origins.map((origin) => `${nameOf(origin.component)}.${origin.name}`),
    uses: uses.map((use) => `${nameOf(use.component)}: ${use.sentence}`),
  };
}

describe('lineage', () => {
  test('a column leads through an expression to its destination, and not into a branch that ignores it', () => {
    const { flow, totals } = design();
    expect(trace(flow, totals, 'price')).toEqual({
      way: {
        Orders: 'price',
        'to Totals': 'price',
        Totals: 'price',
        'to Split': 'total',
        Split: 'total',
        'to Load': 'total',
        Load: 'total',
      },
      origins: ['Orders.price'],
      uses: ['Totals: price is in the expression of total', 'Load: total is mapped to Total'],
    });
  });

  test('a computed column leads back to all that it is made from, under the names that the source has', () => {
    const { flow, orders, load } = design();
    orders.output('Output').renameColumn(flow.column(load, 'qty'), 'quantity');
    const { way, origins } = trace(flow, load, 'total');
    expect(origins).toEqual(['Orders.qty', 'Orders.price']);
    expect(way['to Totals']).toBe('price,quantity');
  });

  test('a value that an expression replaces goes no further, and its replacement does', () => {
    const { flow, totals, load } = design();
    const id = flow.column(totals, 'id');
    totals.input('Input').setUsageType(id, 'readWrite');
    totals.input('Input').setExpression('LEN(note)', id);
    expect(trace(flow, load, 'id').origins).toEqual(['Orders.note']);
    expect(trace(flow, totals, 'note').uses).toContain('Load: id is mapped to ID');
    expect(trace(flow, totals, 'id').uses).not.toContain('Load: id is mapped to ID');
  });

  test('it crosses a union, a sort and an unpivot, which all make new columns', () => {
    const flow = new Flow();
    const union = flow.after(flow.table('source', 'North', { sales: int }), 'unionAll');
    flow.attach(flow.table('source', 'South', { Sales: int }), union);
    const unpivot = flow.after(flow.after(union, 'sort'), 'unpivot');
    const destination = unpivot.output('Output').value.columns.at(-1).id;
    unpivot.input('Input').setColumnProperty(flow.column(unpivot, 'sales'), 'destination', destination);
    expect(trace(flow, flow.after(unpivot, 'rowCount'), 'Value').origins).toEqual(['North.sales', 'South.Sales']);
  });

  test('a column that is not there has none', () => {
    const { flow, load } = design();
    expect(
      lineageOf(flow.document, flow.analyze(), { component: load.id, side: 'input', port: 'Input', column: 'x' }),
    ).toBeUndefined();
  });
});

describe('the search', () => {
  const { flow } = design();
  const query = flow.add('databaseSource', {
    name: 'Recent',
    connection: 'db',
    accessMode: 'sql',
    sql: 'SELECT sku\r\nFROM [dbo].[Items]',
    table: { name: 'Old' },
  });
  query.reinitializeMetadata(described({ sku: text }));
  flow.edit.setTaskProperty(flow.edit.addTask('executeSql', { name: 'Empty' }), 'sql', 'DELETE FROM Load');
  const search = (text) =>
    findUsages(flow.document, flow.analyze(), text).map(({ owner, verb, text }) => `${owner} ${verb} ${text}`);

  test.each([
    [' ORDERS ', ['Orders reads Orders']],
    ['total', ['Totals gives total', 'Load writes Total']],
    ['load', ['Empty runs DELETE FROM Load', 'Load writes Load']],
    ['dbo.items', ['Recent runs FROM [dbo].[Items]']],
    ['"orders".id', ['Orders reads id']],
    ['items.sku', ['Recent runs SELECT sku', 'Recent reads sku']],
  ])('finds %j', (text, found) => expect(search(text)).toEqual(found));

  test.each(['unused', 'old', '', '[]'])('finds no use of %j', (text) => expect(search(text)).toEqual([]));
});
