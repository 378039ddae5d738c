import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { emptyWorkspace } from '@millrace/shared/document';
import { spansIn, wholeRun } from '@millrace/shared/runs/timeline';
import { expect, onTestFinished, test } from 'vitest';
import { History } from '../../src/jobs/history.ts';
import { LogViews } from '../../src/jobs/log-views.ts';
import { performRun } from '../../src/jobs/perform-run.ts';
import { newRun } from '../../src/jobs/run-ids.ts';
import { Workbenches } from '../../src/resources/workbenches.ts';
import { openPackage } from '../../src/ssis/open-package.ts';
import { replaceFile } from '../../src/workspace/replace-file.ts';
import { LoadingFlow } from './loading-flow.ts';
import { writeNightly } from './nightly-files.ts';

/** Counts the events that are read from it. */
class CountingHistory extends History {
  read = 0;

  async *events(id, from) {
    for await (const each of super.events(id, from)) {
      this.read++;
      yield each;
    }
  }
}

function workspace() {
  const root = mkdtempSync(join(tmpdir(), 'millrace-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const history = new CountingHistory(root);
  return { root, history, views: new LogViews(history) };
}

const perform = (document, scope) =>
  performRun(
    { kind: 'run', document, scope, workspace: emptyWorkspace, run: newRun('Main.mill.json') },
    { workbenches: new Workbenches(), signal: new AbortController().signal },
  );

/** A run that is going on, whose events the test appends. */
function liveRun() {
  const { history, views } = workspace();
  const run = newRun('Long.mill.json');
  const lock = history.lock(run.id);
  onTestFinished(() => lock.release());
  const path = history.logPathOf(run.id);
  const append = (events) =>
    appendFileSync(path, events.map((event) => `${JSON.stringify({ ...event, time: 1 })}\n`).join(''));
  append([{ kind: 'began', run, at: [] }, started([], 'Long'), started(['loop'], 'Loop')]);
  return { history, views, id: run.id, path, append };
}

const started = (at, name) => ({ kind: 'started', at, name });
const ended = (at, state = 'succeeded') => ({ kind: 'ended', at, state });
const error = (at, message) => ({ kind: 'message', severity: 'error', at, message });
const numbers = (first, last, step = 1) =>
  Array.from({ length: (last - first) / step + 1 }, (_, index) => first + index * step);
const turnsOf = ({ turns }) => turns.spans.map(({ at }) => at.at(-1));

function turn(number, isFailing = false) {
  const [at, task, state] = [['loop', number], ['loop', number, 'task'], isFailing ? 'failed' : 'succeeded'];
  const errors = isFailing ? [error(task, `No ${number}.`)] : [];
  return [started(at, `row ${number}`), started(task, 'Task'), ...errors, ended(task, state), ended(at, state)];
}

test('each turn has its own file, outcome and rows, and opens on the package that it called', async () => {
  const { root, views } = workspace();
  const { document, scope } = await openPackage(writeNightly(root));
  const { id } = await perform(document, scope);

  const [, loop] = (await views.timeline(id, wholeRun)).within;
  expect(loop).toMatchObject({ rows: 5, turns: { total: 4, withErrors: 2 }, handlers: { total: 2 } });
  expect(loop.turns.spans.map(({ name, state, rows, error }) => [name, state, rows, error])).toEqual([
    ['a.csv', 'succeeded', 2, undefined],
    ['b.csv', 'failed', undefined, expect.stringContaining('oops')],
    ['c.csv', 'succeeded', 3, undefined],
    ['d.csv', 'failed', undefined, expect.stringContaining('worse')],
  ]);
  const opened = async (span) => spansIn(await views.timeline(id, span)).map(({ kind, name }) => `${kind} ${name}`);
  expect(await opened(loop.turns.spans[1])).toEqual([
    'turn b.csv',
    'task Call',
    'package parts/Child.mill.json',
    'task Load',
  ]);
  expect(await opened(loop.handlers.spans[1])).toEqual(['handler OnError', 'task Note it']);
});

test('a long loop gives a small timeline, and every turn can be reached without reading the rest', async () => {
  const { history, views, id, append } = liveRun();
  append([...numbers(1, 20_000).flatMap((each) => turn(each, each % 100 === 0)), started(['loop', 20_001], 'last')]);
  const [loop] = (await views.timeline(id, wholeRun)).within;
  expect(loop.turns).toMatchObject({ total: 20_001, withErrors: 200 });
  expect(turnsOf(loop)).toEqual([...numbers(1, 25), ...numbers(100, 2500, 100), 20_001]);

  const page = (skip, onlyErrors) =>
    views.timeline(id, { at: loop.at, serial: loop.serial, page: { of: 'turns', skip, onlyErrors } });
  const withErrors = await page(100, true);
  expect(turnsOf(withErrors)).toEqual(numbers(10_100, 20_000, 100));

  history.read = 0;
  expect(turnsOf(await page(17_349, false))).toEqual(numbers(17_350, 17_449));
  const { at, serial } = withErrors.turns.spans[70];
  expect((await views.timeline(id, { at, serial })).within).toMatchObject([{ name: 'Task', error: 'No 17100.' }]);
  expect(history.read).toBeLessThan(4000);
});

test('following a run reads only what is new', async () => {
  const { history, views, id, append } = liveRun();
  const look = () => Promise.all([views.liveRecord(id), views.timeline(id, wholeRun), views.page(id, {})]);
  append(numbers(1, 500).flatMap((each) => turn(each)));
  await look();
  history.read = 0;
  append(turn(501));
  const [[record, timeline, { lines }]] = await Promise.all([look(), look()]);
  expect([record.tasks.task.starts, timeline.within[0].turns.total]).toEqual([501, 501]);
  expect(lines.at(-1)).toMatchObject({ where: ['Loop', 'row 501'], text: 'Succeeded in 0 ms.' });
  expect(history.read).toBe(3 * turn(501).length);
});

test.each([false, true])(
  'the pages of a log make the whole of it, both ways (problems only: %s)',
  async (onlyProblems) => {
    const { views, id, append } = liveRun();
    append(numbers(1, 1500).flatMap((each) => turn(each, each % 3 === 0)));
    const pagesFrom = async (stretch, next) => {
      const page = await views.page(id, { ...stretch, onlyProblems });
      return [page.lines, ...(next(page) ? await pagesFrom(next(page), next) : [])];
    };
    const backwards = await pagesFrom({}, ({ hasEarlier, lines }) => hasEarlier && { before: lines[0].serial });
    const forwards = await pagesFrom(
      { from: 0 },
      ({ hasLater, lines }) => hasLater && { from: lines.at(-1).serial + 1 },
    );
    const lines = forwards.flat();
    expect(backwards.reverse().flat()).toEqual(lines);
    expect(lines).toHaveLength(onlyProblems ? 500 : 2 + 1500 * 4 + 500);
    expect(lines.filter(({ where }) => where.length > 1 && !/^Loop,row \d+(,Task)?$/.test(where.join()))).toEqual([]);
  },
);

test('what was read of a log is forgotten when a secret is taken out of it', async () => {
  const { views, id, path, append } = liveRun();
  const look = async () =>
    JSON.stringify(await Promise.all([views.liveRecord(id), views.timeline(id, wholeRun), views.page(id, {})]));
  append([error(['loop'], 'It is hunter2.')]);
  expect((await look()).match(/hunter2/g).length).toBeGreaterThanOrEqual(3);
  replaceFile(path, readFileSync(path, 'utf8').replace('hunter2', '***'), { fsync: false });
  append(turn(1));
  expect(await look()).toMatch(/^(?!.*hunter2).*It is \*\*\*\..*row 1/);
});

test('rows count once their transaction has committed', async () => {
  const { views, id, append } = liveRun();
  const loading = (number, transaction) =>
    turn(number).toSpliced(2, 0, {
      kind: 'rows',
      at: ['loop', number, 'task'],
      paths: {},
      components: { table: { name: 'Table', state: 'succeeded', rows: 10 } },
      written: 11,
      provisional: { transaction, componentIds: ['table'] },
    });
  append([...loading(1, 'lost'), ...loading(2, 'kept')]);
  const [loop] = (await views.timeline(id, wholeRun)).within;
  const second = { at: ['loop', 2], serial: loop.turns.spans[1].serial };
  expect(await views.timeline(id, second)).toMatchObject({ rows: 1, uncommitted: 10 });

  append([{ kind: 'committed', at: ['loop'], target: 'Table', transaction: 'kept' }]);
  expect(await views.timeline(id, second)).toMatchObject({ rows: 11, uncommitted: undefined });
  expect(await views.timeline(id, wholeRun)).toMatchObject({ rows: 12, uncommitted: 10 });
});

test('rows that a failed package has rolled back are not shown as stored', async () => {
  const flow = await LoadingFlow.create();
  const fail = flow.edit.addTask('executeSql', { name: 'Fail' });
  flow.edit.setTaskConnection(fail, 'db');
  flow.edit.setTaskProperty(fail, 'sql', 'INSERT INTO t SELECT * FROM t');
  flow.edit.putConstraint({ from: flow.id, to: fail, outcome: 'success' });
  const { document, scope } = await openPackage(flow.save());
  const { id } = await perform({ ...document, transaction: 'required' }, scope);

  expect(flow.query('SELECT name FROM t')).toEqual([['old']]);
  const { within } = await new LogViews(new History(flow.folder)).timeline(id, wholeRun);
  const rowsInFile = flow.read('out.csv').split('\n').slice(1, -1).length;
  expect(within[0]).toMatchObject({ state: 'succeeded', rows: rowsInFile, uncommitted: 6 - rowsInFile });
});

test('a run with no log has neither timeline nor lines', async () => {
  const { views } = workspace();
  expect([await views.timeline('0', wholeRun), await views.page('0', {})]).toEqual([undefined, undefined]);
});
