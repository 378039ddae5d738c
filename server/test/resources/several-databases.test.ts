import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { validateFile } from '../../src/preflight/validate-files.ts';
import { hasPostgres, startPostgres } from '../databases.ts';
import { patiently, startRun } from '../runs/processes.ts';
import { DatabasePackage } from './package.ts';

describe.skipIf(!hasPostgres())('a transaction over several databases', () => {
  const servers = {};
  beforeAll(async () => {
    const parameters = { max_prepared_transactions: '4' };
    [servers.A, servers.B, servers.Plain] = await Promise.all([
      startPostgres({ parameters }),
      startPostgres({ parameters }),
      startPostgres(),
    ]);
  });
  afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

  const targetOf = (name) => ({
    kind: 'postgres',
    connection: { ...servers[name].connection, name, secret: name },
    secret: servers[name].password,
  });
  const rowsOn = async (name) => (await servers[name].query('SELECT id FROM t ORDER BY 1')).flat();
  const prepared = async () => (await servers.B.query('SELECT gid FROM pg_prepared_xacts')).flat();

  /** Upserts into a table on A, and then on `second`. `checks` are deferred to the commit. */
  async function loading(second, checks = {}) {
    const pack = new DatabasePackage(targetOf('A'));
    pack.sql('Before', 'CREATE TABLE IF NOT EXISTS before ()');
    const parent = pack.required();
    for (const name of ['A', second]) {
      const check = checks[name] ? ', n int DEFAULT 1 UNIQUE DEFERRABLE INITIALLY DEFERRED' : '';
      await servers[name].query(`DROP TABLE IF EXISTS t; CREATE TABLE t (id int PRIMARY KEY ${check})`);
      const connection = name === 'A' ? pack.db : pack.connect(targetOf(name));
      await pack.load(`Into ${name}`, [1, 2], { table: { name: 't' } }, { parent, connection, mode: 'upsert' });
      vi.stubEnv(`MILLRACE_SECRET_${name.toUpperCase()}`, servers[name].password);
    }
    pack.save('Main.mill.json');
    return pack;
  }
  const findingsOf = (pack, options = {}) => validateFile(join(pack.folder, 'Main.mill.json'), options);

  test('commits in all of them', async () => {
    const run = await (await loading('B')).start();
    expect([run.error, run.saved.at(-1)]).toEqual([undefined, 't in A and t in B']);
    expect([await rowsOn('A'), await rowsOn('B'), await prepared()]).toEqual([['1', '2'], ['1', '2'], []]);
  });

  test.each(['A', 'B'])('commits in none if %s refuses at the end', async (name) => {
    const run = await (await loading('B', { [name]: true })).start();
    expect(run).toMatchObject({ error: { message: expect.stringContaining('duplicate key') }, inDoubt: [] });
    expect([await rowsOn('A'), await rowsOn('B'), await prepared()]).toEqual([[], [], []]);
  });

  test('is refused before anything runs if one has no two-phase commit', async () => {
    const pack = await loading('Plain');
    const message = expect.stringContaining('no two-phase commit on Plain');
    expect(await pack.start()).toMatchObject({ error: { message }, saved: [] });
    expect(await findingsOf(pack)).toContainEqual(
      expect.objectContaining({ severity: 'error', task: 'Load', message }),
    );
  });

  test('may read from one that has none', async () => {
    const pack = new DatabasePackage(targetOf('A'), { transaction: 'required' });
    for (const name of ['A', 'Plain']) await servers[name].query('DROP TABLE IF EXISTS t; CREATE TABLE t (id int)');
    await servers.Plain.query('INSERT INTO t VALUES (7)');
    const connection = pack.connect(targetOf('Plain'));
    pack.count('Rows', 'SELECT count(*) FROM t', { connection });
    pack.step('dataFlow', 'Copy');
    await pack.into(await pack.discover(pack.add('databaseSource', { connection, table: { name: 't' } })), {
      name: 't',
    });
    expect([(await pack.start()).error, await rowsOn('A')]).toEqual([undefined, ['7']]);
  });

  test('is finished by the next run, if its own is killed between the two phases', async () => {
    const pack = await loading('B');
    await servers.A.query(`
      CREATE FUNCTION linger() RETURNS trigger AS $$ BEGIN PERFORM pg_sleep(100); RETURN NULL; END $$ LANGUAGE plpgsql;
      CREATE CONSTRAINT TRIGGER linger AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION linger()`);
    const lingering = () => servers.A.query(`SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'`);
    const killed = startRun(join(pack.folder, 'Main.mill.json'), { temp: join(pack.folder, 'temp') });
    await expect.poll(lingering, patiently).toHaveLength(1);
    process.kill(killed.childId(), 'SIGKILL');
    expect([(await killed.ended).run.inDoubt, await prepared()]).toEqual([['t in A and t in B'], [expect.any(String)]]);

    await servers.A.query('DROP TRIGGER linger ON t');
    const { error, warnings } = await pack.start();
    expect([error, warnings[0].message]).toEqual([undefined, expect.stringContaining('It has been rolled back')]);
    expect([await rowsOn('A'), await rowsOn('B'), await prepared()]).toEqual([['1', '2'], ['1', '2'], []]);
  });

  /** Leaves B as a run does that is killed after preparing there. */
  async function orphan(reference) {
    const name = `millrace 0 0 ${reference}`;
    await servers.B.query(`BEGIN; INSERT INTO t VALUES (9); PREPARE TRANSACTION '${name}'`);
    onTestFinished(() => servers.B.query(`ROLLBACK PREPARED '${name}'`).catch(() => {}));
    return name;
  }

  test.each([
    ['COMMIT', ['1', '2', '9']],
    ['ROLLBACK', ['1', '2']],
  ])('finishes what a killed run left prepared, after a %s in the first', async (ending, rows) => {
    const pack = await loading('B');
    const [[before]] = await servers.A.query('SELECT txid_current()');
    await servers.A.query(`BEGIN; SELECT txid_current(); ${ending}`);
    const [[started]] = await servers.A.query('SELECT extract(epoch FROM pg_postmaster_start_time())');
    const name = await orphan(`${started}/${Number(before) + 1}`);
    const message = expect.stringContaining(`Run ${ending} PREPARED '${name}'`);
    expect(await findingsOf(pack)).toContainEqual(expect.objectContaining({ severity: 'warning', message }));
    expect((await pack.start()).warnings[0].message).toContain('left a prepared transaction in B');
    expect([await rowsOn('B'), await prepared()]).toEqual([rows, []]);
  });

  test('names one whose fate it cannot learn, and does not run', async () => {
    const pack = await loading('B');
    const name = await orphan('1.5/3');
    expect(await pack.start()).toMatchObject({ error: { message: expect.stringContaining(name) }, saved: [] });
  });
});

test('two SQLite files are refused offline, also where a called package writes one', async () => {
  const [pack, callee] = [0, 1].map(
    () => new DatabasePackage({ connection: { name: 'Unused', kind: 'sqlite', settings: { path: 'x' } } }),
  );
  for (const each of [pack, callee])
    each.sql('Insert', 'INSERT INTO t VALUES (1)', { connection: each.sqlite('CREATE TABLE t (id)') });
  callee.save('Callee.mill.json');
  pack.step('executePackage', 'Call', { package: join(callee.folder, 'Callee.mill.json') });
  pack.edit.updatePackage({ transaction: 'required' });
  pack.save('Main.mill.json');
  const findings = await validateFile(join(pack.folder, 'Main.mill.json'), { offline: true });
  expect(findings.map(({ code }) => code)).toContain('transaction-not-atomic');
});
