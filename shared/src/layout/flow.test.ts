import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Flow } from '../../test/flow.ts';
import { arrangeFlow, nodeHeight, nodeWidth, roomOnPath } from './index.ts';
import { arrangeInLanes } from './lanes.ts';

const overlaps = (positions) =>
  positions.filter((a) =>
    positions.some((b) => a !== b && Math.abs(a.x - b.x) < nodeWidth && Math.abs(a.y - b.y) < nodeHeight),
  );

/** A line of four, with an error branch and a second branch. */
function branching() {
  const flow = new Flow();
  const line = [flow.add('databaseSource')];
  for (const kind of ['derivedColumn', 'multicast', 'databaseDestination']) line.push(flow.after(line.at(-1), kind));
  flow.after(line[1], 'flatFileDestination', { output: 'Errors' });
  flow.after(line[2], 'jsonDestination');
  for (const [id, position] of arrangeFlow(flow.document.tasks[flow.id])) flow.edit.place(id, position);
  return { document: flow.document, task: flow.document.tasks[flow.id], line };
}

test('no path leads upwards, the main line is straight, and nothing overlaps', () => {
  const {
    document: { layout },
    task,
    line,
  } = branching();
  for (const { from, to } of Object.values(task.paths))
    expect(layout[to.component].y).toBeGreaterThanOrEqual(layout[from.component].y);
  expect(new Set(line.map(({ id }) => layout[id].x)).size).toBe(1);
  expect(overlaps(Object.values(layout))).toEqual([]);
});

test('every path can make room for one more component', () => {
  const { document, task } = branching();
  for (const path of Object.values(task.paths)) {
    const { position, moves } = roomOnPath(document, task, path);
    expect(overlaps([position, ...Object.values({ ...document.layout, ...Object.fromEntries(moves) })])).toEqual([]);
  }
});

test('in any graph, every node gets a cell of its own, and none is above what feeds it', () => {
  const order = [...'abcdefghij'];
  const node = fc.constantFrom(...order);
  const link = fc
    .record({ from: node, to: node, isMinor: fc.boolean(), rank: fc.nat(2) })
    .filter(({ from, to }) => from < to);
  fc.assert(
    fc.property(fc.array(link, { maxLength: 14 }), (links) => {
      const cells = arrangeInLanes(order, links);
      expect(new Set(order.map((id) => `${cells.get(id).lane} ${cells.get(id).row}`)).size).toBe(order.length);
      for (const { from, to } of links) expect(cells.get(to).row).toBeGreaterThanOrEqual(cells.get(from).row);
    }),
    { numRuns: 500 },
  );
});
