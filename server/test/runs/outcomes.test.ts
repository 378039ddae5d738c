import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { History } from '../../src/jobs/history.ts';
import { hasPostgres, startPostgres, type TestPostgres } from '../databases.ts';
import { CopyingPackage } from './copying.ts';
import { isAlive, patiently } from './processes.ts';
import { relayFailing } from './relay.ts';

describe.skipIf(!hasPostgres())('a COMMIT that gets no reply', () => {
  let postgres: TestPostgres;
  let tables = 0;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.stop());

  async function through(failure) {
    const table = `t${++tables}`;
    await postgres.query(`CREATE TABLE ${table} (id int, name text)`);
    const relay = await relayFailing(postgres.settings, failure);
    const pkg = new CopyingPackage();
    const db = pkg.postgres(postgres, { url: postgres.url.replace(/:\d+\//, `:${relay.port}/`) });
    const stored = async () => Number(await postgres.query(`SELECT count(*) FROM ${table}`));
    return { pkg, db, relay, table, stored, target: `${table} in PostgreSQL` };
  }

  async function load(failure, options = {}) {
    const setup = await through(failure);
    await (await setup.pkg.flow()).toTable(setup.db, setup.table, options);
    return { ...setup, ...setup.pkg.launch() };
  }

  it('is a success when the server says that it committed', async () => {
    const { ended, stored, target } = await load({ failure: 'drop' });
    expect([(await ended).run, await stored()]).toMatchObject([{ status: 'succeeded', saved: [target] }, 3]);
  });

  it('is a failure when the server says that it rolled back', async () => {
    const { ended, stored } = await load({ failure: 'drop', passesOn: false });
    const { run } = await ended;
    expect([run.saved, run.inDoubt, await stored()]).toEqual([[], [], 0]);
    expect(run.error.message).toContain('The database says that it rolled back.');
  });

  it('is of unknown outcome when the server cannot be asked, and the message says where to look', async () => {
    const { ended, target } = await load({ failure: 'drop', staysDown: true });
    const { run } = await ended;
    expect(run.inDoubt).toEqual([target]);
    expect(run.error.message).toContain(`It is unknown whether the changes to ${target} were saved.`);
    expect(run.error.message).not.toMatch(/rolled back|try again/i);
  });

  it('is asked about at a commit size too, and the record has what was committed before the failure', async () => {
    const { ended, stored, target } = await load({ failure: 'drop' }, { commitSize: 2 });
    const { run, stderr } = await ended;
    expect([run.status, run.saved, await stored()]).toEqual(['failed', [`the first rows of ${target}`], 2]);
    expect(stderr).toContain(`It had saved the first rows of ${target}.`);
  });

  it('is not called a rollback in Execute SQL', async () => {
    const { pkg, db, table, stored } = await through({ failure: 'drop' });
    pkg.sql('Insert', db, `BEGIN; INSERT INTO ${table} VALUES (1); COMMIT`);
    const { run } = await pkg.launch().ended;
    expect([run.error.message, run.inDoubt]).toEqual([
      expect.stringContaining('may have taken effect'),
      ['the work of Insert'],
    ]);
    await expect.poll(stored).toBe(1);
  });

  it('ends at the command timeout when the server is silent', async () => {
    const { ended, target } = await load({ failure: 'silence', staysDown: true }, { commandTimeout: 3 });
    const { run } = await ended;
    expect([run.error.message, run.inDoubt]).toEqual([expect.stringContaining('did not answer within 3 s'), [target]]);
  });

  it('ends on SIGTERM when the server is silent', async () => {
    const { ended, relay, command, target } = await load({ failure: 'silence', staysDown: true });
    await vi.waitUntil(() => relay.hasFailed, patiently);
    command.kill('SIGTERM');
    const { code, run, stderr } = await ended;
    expect([code, run.inDoubt]).toEqual([1, [target]]);
    expect(stderr).toContain(`It may have saved ${target}`);
  });
});

describe.skipIf(process.platform === 'win32')('a run that is stuck in SQLite after a flow has committed', () => {
  async function stuck(options = {}) {
    const pkg = await new CopyingPackage().flow();
    pkg.toFile('out.csv');
    pkg.endless(options);
    const running = pkg.launch();
    const record = async () => (await new History(pkg.folder).list('Main.mill.json'))[0];
    const account = `It had saved ${pkg.folder}/out.csv. It may have saved the work of Endless`;
    const isStuck = async () => (await record())?.inDoubt.includes('the work of Endless');
    return { ...running, folder: pkg.folder, record, account, untilStuck: () => vi.waitUntil(isStuck, patiently) };
  }

  it('ends at the command timeout', async () => {
    const { ended, account } = await stuck({ commandTimeout: 1 });
    expect((await ended).run.error.message).toContain('Endless: SQLite did not answer within 1 s');
    expect((await ended).run.error.message).toContain(account);
  });

  it('says what it saved when it is cancelled', async () => {
    const { command, ended, account, untilStuck } = await stuck();
    await untilStuck();
    command.kill('SIGINT');
    expect((await ended).stderr).toContain(`The run was cancelled. ${account}`);
  });

  it('ends on a signal even if its temporary folder has gone', async () => {
    const { command, ended, folder, untilStuck } = await stuck();
    await untilStuck();
    rmSync(`${folder}/temp`, { recursive: true });
    command.kill('SIGTERM');
    expect((await ended).run.status).toBe('cancelled');
  });

  it('does not long outlive its supervisor, and its record says what it saved', async () => {
    const { command, childId, record, account, untilStuck } = await stuck();
    await untilStuck();
    const child = childId();
    command.kill('SIGKILL');
    await vi.waitUntil(() => !isAlive(child), patiently);
    const { error, tasks } = await record();
    expect(error.message).toContain(`Millrace stopped during this run. ${account}`);
    expect(Object.values(tasks).map(({ state }) => state)).toEqual(['succeeded', 'failed']);
  });
});
