import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { dt } from '@millrace/shared/types';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { History } from '../../src/jobs/history.ts';
import { builtProgram } from '../built-program.ts';
import { hasPostgres, startPostgres, type TestPostgres } from '../databases.ts';
import { csvOf, LoadingFlow } from './loading-flow.ts';
import { isAlive, patiently, start } from './processes.ts';

describe('millrace run', () => {
  it('runs data flows in order, with parameters, variables and other files', async () => {
    const flow = await LoadingFlow.create();
    flow.edit.putParameter({ name: 'Least', type: dt('DT_I4'), value: '0' });
    flow.edit.putVariable({ name: 'Loaded', type: dt('DT_I4'), value: '0' });
    flow.after(flow.copies, 'rowCount', { variable: 'User::Loaded' });
    const { tasks } = flow.document;
    const second = { kind: 'dataFlow', name: 'Data Flow 2', components: {}, paths: {} };
    flow.edit = new flow.edit.constructor(
      { ...flow.document, tasks: { ...tasks, second } },
      flow.edit.environment,
      (name) => `${name}-2`,
    );
    flow.id = 'second';
    const query = {
      accessMode: 'sql',
      sql: 'SELECT name FROM t WHERE id >= ? AND id < ? - 1',
      parameters: ['$Package::Least', 'User::Loaded'],
    };
    flow.copies = await flow.discover(flow.add('databaseSource', { connection: 'db', ...query }));
    flow.toFile('Middle', flow.file('middle.csv'));
    flow.write('other.csv', csvOf(6));

    const { ended, scratch } = start(
      flow,
      '--set',
      'Least=3',
      '--connection',
      `in.csv=${join(flow.folder, 'other.csv')}`,
    );
    const { code, run } = await ended;
    expect([code, run.status, run.variables]).toEqual([0, 'succeeded', { 'User::Loaded': '6' }]);
    expect(flow.read('middle.csv')).toBe('name\nn3\nn4\n');
    expect(run.components[flow.local.id]).toMatchObject({ name: 'Local', state: 'succeeded', rows: 6 });
    expect(await new History(flow.folder).list('load.mill.json')).toEqual([run]);
    expect(scratch()).toEqual([]);
  });

  it('refuses a package that no longer matches its tables', async () => {
    const flow = await LoadingFlow.create();
    flow.sqlite('ALTER TABLE t RENAME COLUMN name TO title');
    const { code, stderr, run } = await start(flow).ended;
    expect([code, run.error.componentId]).toEqual([1, flow.local.id]);
    expect(stderr).toMatch(/nothing was run.\n.*name/);
    flow.expectUntouched();
  });

  it("refuses to write over a source's file, whatever path leads to it", async () => {
    const flow = await LoadingFlow.create();
    symlinkSync(flow.folder, join(flow.folder, 'link'));
    const { code, stderr } = await start(flow, '--connection', `out.csv=${join(flow.folder, 'link/in.csv')}`).ended;
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/Out failed: It would write to .*in.csv, which In reads/),
    ]);
    expect(flow.read('in.csv')).toBe(csvOf(3));
  });

  // util-linux's `script` gives the command a real terminal.
  it.runIf(process.platform === 'linux')('keeps a progress line in a terminal, and clears it at the end', async () => {
    const flow = await LoadingFlow.create();
    await flow.addEndlessSource();
    const terminal = spawn('script', ['-qec', 'exec "$NODE" "$MILLRACE" run "$PACKAGE"', '/dev/null'], {
      env: { ...process.env, SHELL: '/bin/sh', NODE: process.execPath, MILLRACE: builtProgram, PACKAGE: flow.save() },
    });
    onTestFinished(() => terminal.kill());
    const ended = once(terminal, 'close');
    let shown = '';
    terminal.stdout.on('data', (text) => (shown += text));

    await expect.poll(() => shown, patiently).toMatch(/\r\d+\.\d s {2}Endless: Reading/);
    terminal.stdin.write('\x03');
    expect(await ended).toEqual([1, null]);
    expect(shown.split('\r\x1b[K').at(-1)).toMatch(/^(?!.*Endless: Reading).*The run was cancelled/s);
  });

  it('takes an unknown name for a wrong call', async () => {
    const { code, stderr } = await start(await LoadingFlow.create(), '--set', 'Nope=1').ended;
    expect([code, stderr]).toEqual([
      2,
      'millrace: There is no parameter or variable named Nope. The package has none.\n',
    ]);
  });
});

describe.skipIf(!hasPostgres())('a run that is cut off while PostgreSQL loads changes nothing', () => {
  let postgres: TestPostgres;
  beforeAll(async () => {
    postgres = await startPostgres();
    await postgres.query(`CREATE TABLE slow (id bigint, name text); INSERT INTO slow VALUES (-1, 'old');
      CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(120) WHERE NEW.id = 2; RETURN NEW; END';
      CREATE TRIGGER stall BEFORE INSERT ON slow FOR EACH ROW EXECUTE FUNCTION stall()`);
  });
  afterAll(() => postgres.stop());

  const stalled = async (column = 'pid') =>
    (await postgres.query(`SELECT ${column} FROM pg_stat_activity WHERE wait_event = 'PgSleep'`)).length;
  const dropStalled = () => stalled('pg_terminate_backend(pid, 5000)');

  /** By the time that it stalls, the file and the SQLite table have been written. */
  async function startAndStall() {
    const flow = await LoadingFlow.create();
    await flow.toTable('Remote', flow.postgres(postgres), 'slow');
    const running = start(flow, '--connection', `${postgres.connection.name}=${postgres.url}`);
    onTestFinished(dropStalled);
    await vi.waitUntil(async () => running.command.exitCode !== null || (await stalled()), patiently);
    if (running.command.exitCode !== null) throw new Error((await running.ended).stderr);
    expect(flow.tempFiles).toHaveLength(1);
    const expectNoTrace = async () => {
      flow.expectUntouched();
      expect(await postgres.query('SELECT name FROM slow')).toEqual([['old']]);
      expect(running.scratch()).toEqual([]);
    };
    return { flow, ...running, expectNoTrace };
  }

  it('on Ctrl-C, which stops the statement on the server too', async () => {
    const { command, ended, expectNoTrace } = await startAndStall();
    command.kill('SIGINT');
    const { code, run, stderr } = await ended;
    expect([code, run.status]).toEqual([1, 'cancelled']);
    expect(stderr).toContain('The run was cancelled. Nothing was saved.');
    const withRows = Object.values(run.components).filter(({ rows }) => rows !== undefined);
    expect(withRows.filter(({ name }) => ['Out', 'Local', 'Remote'].includes(name))).toEqual([]);
    expect(Object.values(run.tasks)).toMatchObject([{ state: 'cancelled', milliseconds: expect.toSatisfy(Boolean) }]);
    expect(await stalled()).toBe(0);
    await expectNoTrace();
  });

  it('when the connection drops', async () => {
    const { flow, ended, expectNoTrace } = await startAndStall();
    await dropStalled();
    const { code, run } = await ended;
    expect([code, run.error.message]).toEqual([1, expect.stringMatching(/^Remote failed: .*connection/i)]);
    expect(flow.read(`.millrace/runs/${run.id}.json`)).not.toContain(postgres.password);
    await expectNoTrace();
  });

  it('when the engine’s process is killed', async () => {
    const { childId, ended, expectNoTrace } = await startAndStall();
    process.kill(childId(), 'SIGKILL');
    const { code, run } = await ended;
    expect([code, run.error.message]).toEqual([1, expect.stringContaining('ended unexpectedly (signal SIGKILL)')]);
    await expectNoTrace();
  });

  it('when both processes are killed, and the next start cleans up', async () => {
    const { flow, command, childId, ended, expectNoTrace } = await startAndStall();
    const child = childId();
    command.kill('SIGSTOP');
    process.kill(child, 'SIGKILL');
    command.kill('SIGKILL');
    await ended;
    await vi.waitUntil(() => !isAlive(child), patiently);
    expect(flow.tempFiles).toHaveLength(1);
    const [run] = await new History(flow.folder).list('load.mill.json');
    expect(run).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('Millrace stopped') } });

    await start(flow, '--set', 'Nope=1').ended;
    await expectNoTrace();
  });
});
