import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Scratch } from '../../src/disk/scratch.ts';
import { Turns } from '../../src/turns/index.ts';
import { onDatabases } from '../connectors/targets.ts';
import { hasPostgres, startPostgres, type TestPostgres } from '../databases.ts';
import { folderWith } from '../ssis/files.ts';
import { into } from '../tasks/package.ts';
import { CopyingPackage } from './copying.ts';
import { patiently, startRunner } from './processes.ts';

const linesIn = (path) => readFileSync(path, 'utf8').trim().split('\n');

describe.skipIf(!hasPostgres())('two runs on PostgreSQL', () => {
  let postgres: TestPostgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.stop());

  const create = (...tables) =>
    postgres.query(tables.map((name) => `CREATE TABLE ${name} (id int, name text)`).join(';'));

  it('lose and double nothing, in 50 rounds of two processes at once', { timeout: 600_000 }, async () => {
    const tables = ['replaced', 'upserted', 'emptied'];
    await create(...tables);
    const [rows, log] = [2000, folderWith().path('logs/all.csv')];
    // Each pair of packages has one kind of target alone, so that no lock can stand in for another.
    const kinds = [
      async (pkg) => (await pkg.flow()).toFile(log, { append: true }),
      async (pkg, db) => (await pkg.flow()).toTable(db, 'replaced', { mode: 'replace' }),
      async (pkg, db) => (await pkg.flow()).toTable(db, 'upserted', { mode: 'upsert', key: ['id'] }),
      async (pkg, db) => {
        pkg.sql('Empty', db, 'DELETE FROM emptied');
        await (await pkg.flow()).toTable(db, 'emptied');
      },
    ];
    const packageOf = async (kind) => {
      const pkg = new CopyingPackage(rows);
      await kind(pkg, pkg.postgres(postgres));
      pkg.save('Main.mill.json');
      return join(pkg.folder, 'Main.mill.json');
    };
    const pairs = await Promise.all(kinds.map((kind) => Promise.all([packageOf(kind), packageOf(kind)])));
    const [onFile, ...onTables] = pairs;
    const runners = [1, 2].map(() => startRunner({ MILLRACE_SECRET_POSTGRES: postgres.password }));

    for (let round = 1; round <= 50; round++) {
      const at = round % tables.length;
      await postgres.query('TRUNCATE upserted');
      for (const pair of [onFile, onTables[at]]) {
        expect(await Promise.all(runners.map((run, index) => run(pair[index])))).toEqual(['succeeded', 'succeeded']);
      }
      expect(linesIn(log)).toHaveLength(1 + 2 * rows * round);
      const counts = await postgres.query(`SELECT count(*), count(DISTINCT id) FROM ${tables[at]}`);
      expect(counts, tables[at]).toEqual([[`${rows}`, `${rows}`]]);
    }
    expect(readdirSync(join(log, '..'))).toEqual(['all.csv']);
  });

  it('say whom they wait for, and a killed one leaves no lock', async () => {
    await create('contended');
    const [first, second, third] = [new CopyingPackage(), new CopyingPackage(), new CopyingPackage()];
    const file = join(first.folder, 'out.csv');
    first.endless();
    await (await first.flow()).toTable(first.postgres(postgres), 'contended');
    first.toFile(file);
    await (await second.flow()).toTable(second.postgres(postgres), 'contended');
    (await third.flow()).toFile(file);

    const holder = first.launch('Holder.mill.json');
    const locks = () => postgres.query("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'");
    await vi.waitUntil(
      async () => (await locks()).length > 0 && readdirSync(first.folder).some((name) => name.endsWith('.lock')),
      patiently,
    );
    const waiters = [second.launch(), third.launch()];
    const whom = `Waiting for Holder \\(process ${holder.childId()} on .*, which is writing`;
    await expect.poll(() => waiters[0].output.stderr, patiently).toMatch(new RegExp(`${whom} contended in PostgreSQL`));
    await expect.poll(() => waiters[1].output.stderr, patiently).toMatch(new RegExp(`${whom} .*out.csv`));

    holder.command.kill('SIGSTOP');
    process.kill(holder.childId(), 'SIGKILL');
    holder.command.kill('SIGKILL');
    for (const { ended } of waiters) expect((await ended).code).toBe(0);
    expect([linesIn(file).length, await postgres.query('SELECT count(*) FROM contended')]).toEqual([4, [['3']]]);
    expect(readdirSync(first.folder).filter((name) => name.endsWith('.lock'))).toEqual([]);
  });

  it("hold a called package's table from the caller's first task", async () => {
    await create('called');
    const [caller, callee] = [new CopyingPackage(), new CopyingPackage()];
    await (await callee.flow()).toTable(callee.postgres(postgres), 'called');
    callee.save('Callee.mill.json');
    vi.stubEnv('MILLRACE_SECRET_POSTGRES', postgres.password);
    caller.variable('Locks');
    const sql = "SELECT count(*) AS locks FROM pg_locks WHERE locktype = 'advisory'";
    const options = { connection: caller.postgres(postgres), sql, resultSet: 'singleRow' };
    const first = caller.task('executeSql', 'First', { ...options, results: into({ locks: 'Locks' }) });
    caller.task('executePackage', 'Call', { after: first, package: join(callee.folder, 'Callee.mill.json') });
    const run = await caller.start();
    expect(run.error).toBeUndefined();
    expect(run).toMatchObject({
      variables: { 'User::Locks': '1' },
      saved: ['called in PostgreSQL'],
    });
  });

  it('count a view and a partition as their table', async () => {
    await postgres.query(`CREATE TABLE whole (id int) PARTITION BY RANGE (id);
      CREATE TABLE part PARTITION OF whole DEFAULT; CREATE VIEW seen AS SELECT * FROM whole`);
    const table = (table) => targetOf(postgres, { kind: 'table', table });
    const holder = await hold(await runCalled('One'), [table({ name: 'whole' })]);
    for (const other of [{ name: 'part' }, { name: 'seen' }, { schema: 'public', name: 'whole' }])
      expect(await obstacleTo([table(other)])).toMatch(/^Waiting for One, /);
    await holder.letGo();
  });

  it('save nothing once the connection that holds their lock is lost', async () => {
    await create('unguarded');
    const pkg = new CopyingPackage();
    const db = pkg.postgres(postgres);
    pkg.sql('Cut', db, "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'");
    await (await pkg.flow()).toTable(db, 'unguarded');
    expect((await pkg.start()).error.message).toContain('The run lost its lock on public.unguarded');
    expect(await postgres.query('SELECT count(*) FROM unguarded')).toEqual([['0']]);
  });

  describe('and two connections of one run to one table', () => {
    async function loadTwice(table, settings) {
      await postgres.query(`CREATE TABLE ${table} (id int PRIMARY KEY, name text); GRANT ALL ON ${table} TO PUBLIC`);
      const pkg = await new CopyingPackage().flow();
      for (const options of [{}, { name: 'Again', ...settings }])
        await pkg.toTable(pkg.postgres(postgres, options), table, { mode: 'upsert' });
      return { ...(await pkg.start()), stored: (await postgres.query(`SELECT count(*) FROM ${table}`))[0][0] };
    }

    it('share a transaction when they differ in a harmless setting', async () => {
      expect(await loadTwice('harmless', { connectTimeout: 16 })).toMatchObject({ status: 'succeeded', stored: '3' });
    });

    it('fail with the cause when they are two logins that would wait for each other', async () => {
      await postgres.query(`CREATE ROLE other LOGIN PASSWORD '${postgres.password}'`);
      const { error, stored } = await loadTwice('rivals', { user: 'other' });
      expect([error.message, stored]).toEqual([
        expect.stringMatching(/rivals in (PostgreSQL|Again).*another login/),
        '0',
      ]);
    });
  });
});

const targetOf = ({ connection, access }, subject) => ({
  connection,
  subject,
  access,
  onFailure(error) {
    throw error;
  },
});

async function runCalled(name, signal = new AbortController().signal) {
  const scratch = await Scratch.create();
  onTestFinished(() => scratch.remove());
  return new Turns({ name, scratch, signal });
}

/** Resolves once the run has the targets. */
function hold(turns, targets) {
  return new Promise((resolve, reject) => {
    const work = () => new Promise((end) => resolve({ letGo: () => Promise.all([end(), holding]) }));
    const holding = turns.during(targets, () => {}, work).catch(reject);
  });
}

/** What a new run says on wanting the targets, or undefined if it gets them at once. */
async function obstacleTo(targets) {
  const cancellation = new AbortController();
  let said: string | undefined;
  const onWait = (text) => {
    said = text;
    cancellation.abort();
  };
  await (await runCalled('Other', cancellation.signal))
    .during(targets, onWait, async () => {})
    .catch((error) => expect(error.name, error.message).toBe('AbortError'));
  return said;
}

/** `targets` gives two that no one else uses. */
function lockingSuite(targets) {
  it('keeps others from what it holds and from nothing else, and does not wait for itself', async () => {
    const [x, y] = await targets();
    const turns = await runCalled('One');
    const outer = await hold(turns, [x]);
    expect([await obstacleTo([y, x]), await obstacleTo([y])]).toEqual([expect.stringMatching(/^Waiting/), undefined]);
    await (await hold(turns, [x, y])).letGo();
    expect([await obstacleTo([x]), await obstacleTo([y])]).toEqual([expect.stringMatching(/^Waiting/), undefined]);
    await outer.letGo();
    await expect.poll(() => obstacleTo([x]), patiently).toBeUndefined();
  });

  it('ends a deadlock, and names the cause', async () => {
    const [x, y] = await targets();
    const crossing = async (name, first, second) => {
      const turns = await runCalled(name);
      const { letGo } = await hold(turns, [first]);
      return () =>
        hold(turns, [second])
          .then((inner) => inner.letGo())
          .finally(letGo);
    };
    const runs = [await crossing('One', x, y), await crossing('Two', y, x)];
    const failures = (await Promise.allSettled(runs.map((run) => run()))).flatMap(({ reason }) => reason ?? []);
    expect(failures[0].message).toMatch(/^It gave up waiting for .* That run is waiting too/);
  });
}

describe('a run that writes files', () => {
  const fileAt = (path) =>
    targetOf(
      { connection: { kind: 'file', settings: { path } }, access: { resolvePath: () => path } },
      { kind: 'file' },
    );

  lockingSuite(() => ['x.csv', 'y.csv'].map(folderWith().path).map(fileAt));

  it('keeps its turn when the missing folder is made', async () => {
    const folder = folderWith();
    const target = fileAt(folder.path('a/b/out.csv'));
    const holder = await hold(await runCalled('One'), [target]);
    mkdirSync(folder.path('a/b'), { recursive: true });
    expect(await obstacleTo([target])).toBe(`Waiting for One, which is writing ${folder.path('a/b/out.csv')}`);
    await holder.letGo();
    expect([await obstacleTo([target]), folder.list('')]).toEqual([undefined, []]);
  });
});

onDatabases(['postgres', 'sqlserver'], (database) => {
  const table = async () => targetOf(database, await database.table('id int'));
  lockingSuite(async () => [await table(), await table()]);
});
