import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { RunnableFlow } from '../run-flow.ts';
import { csvOf, LoadingFlow } from './loading-flow.ts';

const run = (flow) => flow.run({ capture: false });

describe('a data flow that succeeds', () => {
  it('changes every destination, makes missing folders and keeps a file’s permissions', async () => {
    const flow = await LoadingFlow.create();
    flow.toFile('Deep', flow.file('a/b/deep.csv'));
    chmodSync(join(flow.folder, 'out.csv'), 0o600);
    const { status, paths } = await run(flow);
    expect([status, Object.values(paths)]).toEqual(['succeeded', [3, 3, 3, 3]]);
    expect([flow.read('out.csv'), flow.read('a/b/deep.csv')]).toEqual([csvOf(3), csvOf(3)]);
    expect(flow.query('SELECT name FROM t').flat()).toEqual(['n0', 'n1', 'n2']);
    expect(statSync(join(flow.folder, 'out.csv')).mode & 0o777).toBe(0o600);
    expect(flow.tempFiles).toEqual([]);
  });

  it('can replace the table that it reads, through two connection managers', async () => {
    const flow = new RunnableFlow();
    const first = flow.sqlite(
      'CREATE TABLE t (n INTEGER); CREATE TABLE u (n INTEGER); INSERT INTO t VALUES (1), (2), (3)',
    );
    const second = flow.edit.putConnection({ name: 'Again', kind: 'sqlite', settings: { path: './db.sqlite' } });
    const sql = 'SELECT n FROM t WHERE n > 1';
    const copies = flow.after(
      await flow.discover(flow.add('databaseSource', { connection: first, accessMode: 'sql', sql })),
      'multicast',
    );
    for (const [connection, name] of [
      [first, 't'],
      [second, 'u'],
    ]) {
      const destination = flow.after(copies, 'databaseDestination', { connection, table: { name }, mode: 'replace' });
      (await flow.discover(destination)).input('Input').autoMap();
    }
    expect((await run(flow)).error).toBeUndefined();
    expect(flow.query('SELECT n FROM t UNION ALL SELECT n FROM u').flat()).toEqual([2, 3, 2, 3]);
  });

  it('sends the rows that a database rejects on to the error output, with where they came from', async () => {
    const flow = await LoadingFlow.create();
    flow.write('in.csv', csvOf(3, '1,again\n9,last\n'));
    flow.local.input('Input').setDispositions({ onError: 'redirect' });
    const result = await flow.run();
    expect(result.records(flow.local, 'Errors')).toMatchObject([{ id: '1', name: 'again' }]);
    expect(result.errorRows).toMatchObject([{ source: expect.stringMatching(/^(row 4|line 5) of in.csv$/) }]);
    expect(flow.query('SELECT id FROM t').flat()).toEqual([0, 1, 2, 9]);
  });
});

describe('a data flow that fails changes nothing', () => {
  it('on a late value that does not convert, and names its file and line', async () => {
    const flow = await LoadingFlow.create();
    flow.write('in.csv', csvOf(50_000, 'n/a,x\n'));
    expect((await run(flow)).error).toMatch(/^In failed on line 50002 of in.csv, column id, value "n\/a": /);
    flow.expectUntouched();
  });

  it('on a bad row in the second file of a pattern', async () => {
    const flow = await LoadingFlow.create();
    flow.write('parts/1.csv', csvOf(5));
    flow.write('parts/2.csv', csvOf(0));
    flow.write('parts/3.csv', 'id,name\n7,"two\nlines"\n8,x,surplus\n');
    flow.edit.setConnection(flow.source.id, flow.file('parts/*.csv'));
    expect((await run(flow)).error).toMatch(/^In failed on line 4 of 3.csv: /);
    flow.expectUntouched();
  });

  it('on a late row that the database rejects', async () => {
    const flow = await LoadingFlow.create();
    flow.write('in.csv', csvOf(20_000, '17,again\n'));
    expect((await run(flow)).error).toMatch(/^Local failed on line 20002 of in.csv.*UNIQUE/);
    flow.expectUntouched();
  });

  it.each([
    ['a folder', 'taken', 'is not a file'],
    ['under a file', 'in.csv/new/x.csv', 'is not a folder'],
    ['another destination’s', './out.csv', 'also writes'],
  ])('when an output is %s', async (_, path, cause) => {
    const flow = await LoadingFlow.create();
    mkdirSync(join(flow.folder, 'taken'));
    flow.toFile('Deep', flow.file('a/b/deep.csv'));
    flow.toFile('Bad', flow.file(path));
    expect((await run(flow)).error).toContain(cause);
    flow.expectUntouched();
    expect(existsSync(join(flow.folder, 'a'))).toBe(false);
  });

  // Root may write to anything.
  it.skipIf(process.getuid?.() === 0)('when an output is read-only', async () => {
    const flow = await LoadingFlow.create();
    chmodSync(join(flow.folder, 'out.csv'), 0o444);
    expect((await run(flow)).error).toMatch(/^Out failed: Cannot write .*out.csv.* is read-only/);
    flow.expectUntouched();
  });
});
