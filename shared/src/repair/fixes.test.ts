import { expect, test } from 'vitest';
import { Flow } from '../../test/flow.ts';
import { dt } from '../types/index.ts';

const [int, money, text] = [dt('DT_I4'), dt('DT_NUMERIC', 10, 2), dt('DT_WSTR', 20)];

/** From → Multicast → To, mapped by name. */
function design(from, to) {
  const flow = new Flow();
  const source = flow.table('source', 'From', from);
  const multicast = flow.after(source, 'multicast');
  const sink = flow.table('destination', 'To', to);
  flow.attach(multicast, sink);
  sink.input('Input').autoMap();
  return { flow, source, multicast, sink };
}

const fixesOf = (flow) => flow.analyze().diagnostics.flatMap(({ fixes }) => fixes);
const apply = (flow, title) =>
  fixesOf(flow)
    .find((fix) => fix.title === title)
    .apply(flow.edit);
const kinds = (flow) => [...flow.analyze().components.values()].map(({ component }) => component.kind);

test('one Data Conversion takes every column that does not fit, and covers no other component', () => {
  const { flow, multicast } = design({ price: money, cost: money }, { price: int, cost: int });
  const { outputs } = multicast.value;
  apply(flow, 'Insert a Data Conversion');
  apply(flow, 'Insert a Data Conversion');
  expect(flow.codes()).toEqual([]);
  expect(kinds(flow)).toEqual(['databaseSource', 'multicast', 'dataConversion', 'databaseDestination']);
  expect(multicast.value.outputs).toEqual(outputs);
  expect(new Set(Object.values(flow.document.layout).map(({ y }) => y)).size).toBe(4);
});

test('no conversion is offered between types that have none', () => {
  const { flow } = design({ id: dt('DT_GUID') }, { id: int });
  expect(fixesOf(flow).map(({ title }) => title)).toEqual(['Remove the mapping']);
});

test('truncated rows are redirected, and then given a file', () => {
  const { flow } = design({ name: text }, { name: dt('DT_WSTR', 5) });
  apply(flow, 'Redirect truncated rows');
  expect(flow.codes()).toEqual(['error-output-unattached']);
  apply(flow, 'Add a destination for them');
  expect(flow.codes()).toEqual([]);
  const file = [...flow.analyze().components.values()].at(-1).component;
  expect(file.inputs[0].columns.map(({ name }) => name)).toEqual(expect.arrayContaining(['name', 'ErrorCode']));
});

test('a lost column is bound to its near namesake in every component at once', () => {
  const { flow, source, multicast, sink } = design({ cust_nm: text, CustomerName: text }, { cust_nm: text });
  const derived = flow.after(multicast, 'derivedColumn');
  derived.output('Output').addColumn({ name: 'loud', expression: 'UPPER(cust_nm)' });
  source.output('Output').removeColumn(flow.column(sink, 'cust_nm'));
  apply(flow, 'Use CustomerName from From');
  expect(flow.codes()).toEqual([]);
});

test('mapping by name is offered for a required column only where it would map it', () => {
  const { flow, sink } = design({ id: int, name: text }, { id: int, name: { type: text, notNull: true } });
  const input = sink.input('Input');
  input.unmap(input.externalColumns[1].id);
  apply(flow, 'Map by name');
  expect(flow.codes()).toEqual([]);
  expect(fixesOf(design({ id: int }, { id: int, name: { type: text, notNull: true } }).flow)).toEqual([]);
});
