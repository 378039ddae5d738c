import { expect, test } from 'vitest';
import { createEnvironment } from '../src/analysis/index.ts';
import { record, startHistory, transact, undo } from '../src/editing/index.ts';
import { dt } from '../src/types/index.ts';
import { Flow } from './flow.ts';

const columns = { id: dt('DT_I4'), name: dt('DT_WSTR', 20) };
const names = (ports) => ports.map(({ name }) => name);

test('attaching and detaching a path notifies both ends', () => {
  const flow = new Flow();
  const [source, multicast] = [flow.table('source', 'orders', columns), flow.add('multicast')];
  flow.edit.notifications.length = 0;
  flow.edit.detachPath(flow.attach(source, multicast));
  expect(
    flow.edit.notifications.map(({ hook, componentName, detail }) => `${componentName}.${hook}(${detail})`),
  ).toEqual([
    'orders.onOutputPathAttached(Output)',
    'Multicast.onInputPathAttached(Input)',
    'orders.onOutputPathDetached(Output)',
    'Multicast.onInputPathDetached(Input)',
  ]);
});

test('Multicast keeps exactly one spare output', () => {
  const flow = new Flow();
  const multicast = flow.after(flow.table('source', 'orders', columns), 'multicast');
  const [first] = ['a', 'b'].map((name) => flow.attach(multicast, flow.table('destination', name, columns)));
  expect(names(multicast.outputs)).toEqual(['Output 1', 'Output 2', 'Output 3']);
  flow.edit.detachPath(first);
  expect(names(multicast.outputs)).toEqual(['Output 2', 'Output 3']);
  expect(() => multicast.addOutput('Mine')).toThrow('Multicast manages its own outputs');
});

test('Union All grows an input for each path, and keeps one spare', () => {
  const flow = new Flow();
  const union = flow.add('unionAll');
  const sources = ['a', 'b'].map((name) => flow.table('source', name, columns));
  for (const source of sources) flow.attach(source, union);
  expect(union.inputs.map(({ isAttached }) => isAttached)).toEqual([true, true, false]);
  flow.edit.removeComponent(sources[0].id);
  expect(union.inputs.filter(({ isAttached }) => !isAttached)).toHaveLength(1);
  expect(union.inputs).toHaveLength(2);
  expect(flow.codes()).toEqual([]);
});

test('one undo takes back a path and the output that grew for it', () => {
  const flow = new Flow();
  const [multicast, sink] = [flow.add('multicast'), flow.table('destination', 'out', columns)];
  const { document } = transact(flow.document, createEnvironment(), (edit) =>
    edit.attachPathAndPropagateNotifications(
      { component: multicast.id, port: 'Output 1' },
      { component: sink.id, port: 'Input' },
    ),
  );
  expect(document.tasks[flow.id].components[multicast.id].outputs).toHaveLength(2);
  const { present } = undo(record(startHistory(flow.document), document));
  expect(present.tasks[flow.id].components[multicast.id].outputs).toHaveLength(1);
  expect(present.tasks[flow.id].paths).toEqual({});
});

test('a cycle is refused, with the reason', () => {
  const flow = new Flow();
  const first = flow.add('multicast', { name: 'First' });
  const last = flow.after(flow.after(first, 'multicast'), 'multicast', { name: 'Last' });
  expect(() => flow.attach(last, first)).toThrow('would make a cycle, because First already feeds Last');
  expect(() => flow.attach(first, first)).toThrow('First cannot feed itself');
});

test('a second path on one port is refused, with the way out', () => {
  const flow = new Flow();
  const source = flow.table('source', 'orders', columns);
  const multicast = flow.after(source, 'multicast');
  expect(() => flow.after(source, 'multicast', { output: 'Output' })).toThrow(
    'Output of orders already has a path. Use a Multicast',
  );
  expect(() => flow.attach(flow.table('source', 'more', columns), multicast)).toThrow('Use a Union All');
  expect(() => flow.attach(multicast, source)).toThrow('cycle');
  expect(() => flow.after(source, 'multicast', { output: 'Nope' })).toThrow('It has "Output", "Errors"');
});

test('a detached component keeps its mappings, and a new source binds them again by name, far downstream too', () => {
  const flow = new Flow();
  const old = flow.table('source', 'old', columns);
  const multicast = flow.after(old, 'multicast');
  const sink = flow.table('destination', 'out', columns);
  flow.attach(multicast, sink);
  sink.input('Input').autoMap();

  flow.edit.removeComponent(old.id);
  expect(flow.codes()).toEqual(['input-not-attached']);

  const replacement = flow.table('source', 'new', { NAME: dt('DT_WSTR', 20), id: dt('DT_I4') });
  flow.attach(replacement, multicast);
  expect(flow.codes()).toEqual([]);
  expect(Object.values(sink.input('Input').mappings).sort()).toEqual(
    flow
      .columnsOf(replacement)
      .map(({ id }) => id)
      .sort(),
  );
});
