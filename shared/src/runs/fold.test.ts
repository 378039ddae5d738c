import { expect, test } from 'vitest';
import { RecordFold } from './fold.ts';

const started = (id) => ({ kind: 'started', at: [id], name: id });
const ended = (at, state) => ({ kind: 'ended', at, state });

/** A data flow that sends rows down the path `<id>-path`, into the destination `<id>-table`. */
function load(id, rows, { state = 'succeeded', transaction = '' } = {}) {
  const components = state === 'succeeded' ? { [`${id}-table`]: { name: id, state, rows } } : {};
  const provisional = transaction ? { transaction, componentIds: [`${id}-table`] } : undefined;
  const written = state === 'succeeded' ? rows : undefined;
  const counts = { kind: 'rows', at: [id], paths: { [`${id}-path`]: rows }, components, provisional, written };
  return [started(id), counts, ended([id], state)];
}

function pathsAfter(events, state) {
  const fold = new RecordFold({ id: '1', file: 'a', startedAt: new Date(0).toISOString() });
  for (const event of [...events, ended([], state)]) fold.add({ ...event, time: 0 });
  return fold.record.rowCounts;
}

test('after a cancel, paths count only the executions whose rows were kept', () => {
  const events = [
    ...load('turns', 2),
    ...load('committed', 3, { transaction: 'first' }),
    { kind: 'committed', at: [], target: '', transaction: 'first' },
    ...load('undone', 4, { transaction: 'second' }),
    ...load('turns', 50, { state: 'cancelled' }),
    ...load('stopped', 60, { state: 'cancelled' }),
  ];
  expect(pathsAfter(events, 'cancelled')).toEqual({ 'turns-path': 2, 'committed-path': 3 });
});

test('after a failure, paths show how far the rows came', () => {
  const events = [...load('undone', 4, { transaction: 'only' }), ...load('broken', 5, { state: 'failed' })];
  expect(pathsAfter(events, 'failed')).toEqual({ 'undone-path': 4, 'broken-path': 5 });
});
