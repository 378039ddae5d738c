import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { emptyWorkspace } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { Runner } from '../../src/jobs/runner.ts';
import { RunnableFlow } from '../run-flow.ts';
import { csvOf, LoadingFlow } from './loading-flow.ts';

const root = mkdtempSync(join(tmpdir(), 'millrace-test-'));
const runner = new Runner(root);
afterAll(async () => {
  await runner.close();
  rmSync(root, { recursive: true });
});

const file = 'load.mill.json';
const opened = (flow) => ({
  document: flow.document,
  workspace: emptyWorkspace,
  scope: { root, file: join(flow.folder, file) },
});
const preview = (flow, { id, outputs }, output = outputs[0].name) =>
  runner.preview(
    { ...opened(flow), kind: 'preview', file, componentId: id, output, rows: 100 },
    new AbortController().signal,
  );
const until = (id, isThere) =>
  vi.waitUntil(async () => isThere(await runner.get(id)) && runner.get(id), { timeout: 40_000 });

describe('a preview', () => {
  it('gives exact rows and a profile of each column', async () => {
    const flow = new RunnableFlow();
    const values = Array.from(
      { length: 20 },
      (_, index) => `(${index + 1}, ${["'b'", "''", "'b'", 'NULL'][index % 4]})`,
    );
    const connection =
      flow.sqlite(`CREATE TABLE t (n INTEGER, s VARCHAR(5), d DATE); INSERT INTO t (n, s) VALUES ${values};
      INSERT INTO t VALUES (NULL, 'a', '2024-03-01'); ALTER TABLE t ADD big INTEGER DEFAULT 9007199254740993`);
    const source = await flow.discover(flow.add('databaseSource', { connection, table: { name: 't' } }));
    const { columns, rows, profiles, isSample, notes } = await preview(flow, source);

    expect(columns[1]).toEqual({ name: 's', type: dt('DT_WSTR', 5) });
    expect([rows.length, rows[1], isSample, notes]).toEqual([21, ['2', '', null, '9007199254740993'], false, []]);
    expect(profiles[0]).toMatchObject({ nulls: 1, distinct: 20, minimum: '1', maximum: '20' });
    expect(profiles[0].histogram).toEqual(
      Array.from({ length: 10 }, (_, bar) => ({ label: `${2 * bar + 1} – ${2 * bar + 2}`, count: 2 })),
    );
    expect(profiles[1]).toEqual({
      ...{ nulls: 5, distinct: 3, minimum: '', maximum: 'b' },
      histogram: [
        { label: 'b', count: 10 },
        { label: '', count: 5 },
        { label: 'a', count: 1 },
      ],
    });
  });

  it('says that it is a sample, and does not read on to a late bad row', async () => {
    const flow = await LoadingFlow.create();
    flow.write('in.csv', csvOf(5000, 'n/a,x\n'));
    const { rows, isSample, notes } = await preview(flow, flow.copies);
    expect([rows.length, isSample]).toEqual([100, true]);
    expect(notes).toEqual(['This is a sample, made from the first 1,000 rows of In.']);
  });

  it('reads further for an output that has few rows', async () => {
    const flow = await LoadingFlow.create();
    flow.write('in.csv', csvOf(5000, 'n/a,x\n'));
    const output = flow.source.output('Output');
    output.setDispositions({ onError: 'redirect' }, output.value.columns[0].id);
    const { rows, isSample } = await preview(flow, flow.source, 'Errors');
    expect([rows, isSample]).toEqual([[expect.arrayContaining(['n/a,x', 'id', 'n/a'])], false]);
  });

  it('writes nothing, even downstream of a destination', async () => {
    const flow = await LoadingFlow.create();
    flow.local.input('Input').setDispositions({ onError: 'redirect' });
    const { rows, notes } = await preview(flow, flow.local, 'Errors');
    expect([rows, notes]).toEqual([[], ['Local: A preview changes nothing, so it did not run, and rejected no row.']]);
    flow.expectUntouched();
  });

  it('works beside a broken component, and names one that is in the way', async () => {
    const flow = await LoadingFlow.create();
    const after = flow.after(flow.add('databaseSource', { name: 'Unfinished' }), 'multicast');
    expect((await preview(flow, flow.copies)).rows).toHaveLength(3);
    await expect(preview(flow, after)).rejects.toThrow('Unfinished must be mended before these rows can be shown.');
  });
});

describe('a server’s runs', () => {
  it('show progress, can be cancelled inside an endless query, and stay in the history', async () => {
    const flow = await LoadingFlow.create();
    await flow.addEndlessSource();
    const { id } = runner.start(file, opened(flow));
    expect(() => runner.start(file, opened(flow))).toThrow('already running');

    await until(id, ({ activity }) => activity?.text === 'Endless: Reading');
    expect(await runner.list(file)).toMatchObject([{ id, status: 'running' }]);
    await runner.cancel(id);
    expect(await until(id, ({ status }) => status !== 'running')).toMatchObject({ status: 'cancelled' });
    expect(await runner.list(file)).toMatchObject([{ id, status: 'cancelled' }]);
    flow.expectUntouched();
  });

  it('keep counts and the first error rows, by component', async () => {
    const flow = await LoadingFlow.create();
    flow.write('in.csv', csvOf(2, '1,again\n'.repeat(30)));
    flow.local.input('Input').setDispositions({ onError: 'redirect' });
    const run = await until(runner.start(file, opened(flow)).id, ({ status }) => status !== 'running');

    expect([run.status, Object.values(run.rowCounts)]).toEqual(['succeeded', [32, 32, 32]]);
    expect(run.components).toMatchObject({ [flow.source.id]: { rows: 32 }, [flow.local.id]: { rows: 2 } });
    expect(run.errorRows).toMatchObject([{ componentId: flow.local.id, total: 30, rows: { length: 10 } }]);
    expect(run.warnings).toMatchObject([{ componentId: flow.local.id, message: expect.stringContaining('30 rows') }]);
    expect((await runner.list(file))[0]).toEqual(run);
  });
});
