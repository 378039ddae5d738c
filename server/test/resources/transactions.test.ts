import { join } from 'node:path';
import { dt } from '@millrace/shared/types';
import { expect, test, vi } from 'vitest';
import { onDatabases, onEveryDatabase } from '../connectors/targets.ts';
import { patiently } from '../runs/processes.ts';
import { input } from '../tasks/package.ts';
import { DatabasePackage, idsIn, valueIn } from './package.ts';

const outside = { transaction: 'notSupported' };
const insert = (table, id) => `INSERT INTO ${table.sql} VALUES (${id})`;

/** The same database, by another route. */
const detour = (pack) =>
  pack.another(
    'Detour',
    pack.target.kind === 'sqlite' ? {} : { settings: { ...pack.target.connection.settings, connectTimeout: 16 } },
  );

onEveryDatabase((target) => {
  test('all of it is rolled back when a task fails, and a resumed run does all of it again', async () => {
    const [table, gate] = [await target.table('id int'), await target.table('id int PRIMARY KEY')];
    await target.execute(insert(gate, 1));
    const pack = new DatabasePackage(target);
    pack.sql('Before', insert(table, 0));
    const parent = pack.required('Load', { isolationLevel: 'serializable' });
    pack.sql('Own commit', `BEGIN TRANSACTION; ${insert(table, 1)}; COMMIT`, { parent });
    pack.sql('Bare commit', `${insert(table, 2)}; COMMIT`, { parent, connection: detour(pack) });
    await pack.load('Copy', [3, 4], table, { parent, commitSize: 1 });
    pack.count('Seen', `SELECT count(*) FROM ${table.sql}`, { parent });
    pack.sql('Gate', insert(gate, 1), { parent });

    const failed = await pack.start();
    expect(failed).toMatchObject({ status: 'failed', saved: ['the work of Before'], inDoubt: [] });
    expect([failed.states.Gate, valueIn(failed, 'Seen'), await idsIn(target, table)]).toEqual(['failed', '5', [0]]);

    await target.execute(`DELETE FROM ${gate.sql}`);
    const resumed = await pack.start({ resume: {} });
    expect([resumed.error, await idsIn(target, table)]).toEqual([undefined, [0, 1, 2, 3, 4]]);
    expect(resumed.saved).toEqual([expect.stringContaining(`${table.table.name} in ${target.connection.name}`)]);
  });

  test('an error that is tolerated still leaves nothing, and fails the owner', async () => {
    const table = await target.table('id int PRIMARY KEY');
    const pack = new DatabasePackage(target, { maxErrors: 5, transaction: 'required' });
    pack.sql('First', insert(table, 1));
    pack.sql('Twice', insert(table, 1));
    pack.sql('Last', insert(table, 2), { beside: true });
    const { error, states, saved } = await pack.start();
    expect([states.Last, saved, await idsIn(target, table)]).toEqual(['succeeded', [], []]);
    expect(error.message).toContain('rolled back, since Twice failed');
  });

  test('SQL that rolls back cannot save what follows', async () => {
    const table = await target.table('id int');
    const pack = new DatabasePackage(target, { transaction: 'required' });
    pack.sql('Undo', `${insert(table, 1)}; ROLLBACK; ${insert(table, 2)}`);
    expect([(await pack.start()).status, await idsIn(target, table)]).toEqual(['failed', []]);
  });

  test('parallel tasks queue for its session, and rejected rows are left out', async () => {
    const table = await target.table('id int PRIMARY KEY');
    const pack = new DatabasePackage(target, { transaction: 'required', maxConcurrentExecutables: 4 });
    for (const id of [1, 2]) pack.sql(`Insert ${id}`, insert(table, id), { beside: true });
    await pack.load('Merge', [3, 4], table, { beside: true, mode: 'upsert' });
    (await pack.load('Copy', [5, 5, 6], table, { beside: true })).input('Input').setDispositions({ onError: 'ignore' });
    expect([(await pack.start()).error, await idsIn(target, table)]).toEqual([undefined, [1, 2, 3, 4, 5, 6]]);
  });

  test('a called package takes part, and is validated past its locks', async () => {
    const table = await target.table('id int');
    await target.execute(insert(table, 9));
    const callee = new DatabasePackage(target);
    await callee.load('Copy', [1, 2], table);
    callee.save('Callee.mill.json');
    vi.stubEnv(`MILLRACE_SECRET_${target.kind.toUpperCase()}`, target.secret);
    const pack = new DatabasePackage(target, { transaction: 'required' });
    pack.sql('Empty', `${target.kind === 'sqlite' ? 'DELETE FROM' : 'TRUNCATE TABLE'} ${table.sql}`);
    pack.step('executePackage', 'Call', { package: join(callee.folder, 'Callee.mill.json') });
    pack.count('Seen', `SELECT count(*) FROM ${table.sql}`);
    pack.sql('Fail', 'DELETE FROM nowhere');
    expect([valueIn(await pack.start(), 'Seen'), await idsIn(target, table)]).toEqual(['2', [9]]);
  });

  test('a task outside it reads what is committed, and fails on meeting its locks', async () => {
    const [table, other] = [await target.table('id int PRIMARY KEY'), await target.table('id int')];
    const pack = new DatabasePackage(target, { transaction: 'required' });
    pack.sql('Inside', insert(table, 1));
    pack.count('Seen', `SELECT count(*) FROM ${other.sql}`, { settings: outside });
    pack.sql('Outside', insert(table, 1), { settings: outside });
    const run = await pack.start();
    expect(valueIn(run, 'Seen')).toBe('0');
    expect(run.error.message).toMatch(/^Outside failed: It needs .* the transaction of Main has locked/);
    // Babelfish does not heed the cancel, so there the statement may go through once the lock is free.
    if (target.isBabelfish) expect(run.inDoubt).toEqual(['the work of Outside']);
    else expect(await idsIn(target, table)).toEqual([]);
  });

  test('so does a handler around it, while one for its errors finds it ended', async () => {
    const [table, errors] = [await target.table('id int PRIMARY KEY'), await target.table('id int')];
    const pack = new DatabasePackage(target);
    const parent = pack.required();
    pack.sql('Inside', insert(table, 1), { parent });
    pack.sql('Fail', 'DELETE FROM nowhere', { parent });
    pack.sql('Note', insert(errors, 1), { parent: pack.edit.addEventHandler(parent, 'OnError') });
    pack.sql('Around', insert(table, 1), { parent: pack.edit.addEventHandler(undefined, 'OnProgress') });
    const messages = [];
    await pack.start({ hear: ({ message }) => void messages.push(message) });
    expect(messages).toContainEqual(expect.stringMatching(/^Around failed: .* the transaction of Load has locked/));
    expect(await idsIn(target, errors)).toEqual([1]);
  });

  test('a task beside it waits for it to end', async () => {
    const table = await target.table('id int');
    const pack = new DatabasePackage(target, { maxConcurrentExecutables: 4 });
    for (const [name, ids] of Object.entries({ One: [1, 2], Two: [3, 4] })) {
      const parent = pack.required(name, {}, { beside: true });
      await pack.load(`${name} first`, [ids[0]], table, { parent, mode: 'replace' });
      await pack.load(`${name} second`, [ids[1]], table, { parent });
    }
    expect((await pack.start()).error).toBeUndefined();
    expect(['1,2', '3,4']).toContain(String(await idsIn(target, table)));
  });
});

onDatabases(['postgres', 'sqlite'], (target) => {
  test("a called package's configuration has what its caller has put in the table", async () => {
    const table = await target.table('id int');
    const settings = await target.table('ConfigurationFilter text, PackagePath text, ConfiguredValue text');
    await target.execute(`INSERT INTO ${settings.sql} VALUES ('Live', '\\Package.Variables[User::Id].Value', '1')`);
    const callee = new DatabasePackage(target);
    callee.variable('Id', dt('DT_I4'), '0');
    callee.sql('Insert', insert(table, '?'), { parameters: [input('Id')] });
    callee.edit.setConfigurations({
      configurations: [{ name: 'Live', kind: 'table', connection: callee.db, source: settings.sql, filter: 'Live' }],
    });
    callee.save('Callee.mill.json');
    vi.stubEnv(`MILLRACE_SECRET_${target.kind.toUpperCase()}`, target.secret);
    const pack = new DatabasePackage(target, { transaction: 'required' });
    pack.sql('Choose', `UPDATE ${settings.sql} SET ConfiguredValue = '2'`);
    pack.step('executePackage', 'Call', { package: join(callee.folder, 'Callee.mill.json') });
    expect([(await pack.start()).error, await idsIn(target, table)]).toEqual([undefined, [2]]);
  });

  test('a statement is not dropped along with a BEGIN or COMMIT that lacks its semicolon', async () => {
    const table = await target.table('id int');
    for (const sql of [`BEGIN TRANSACTION\n${insert(table, 1)}\nCOMMIT`, `COMMIT\n${insert(table, 1)}`]) {
      const pack = new DatabasePackage(target, { transaction: 'required', delayValidation: true });
      pack.sql('Insert', sql);
      expect((await pack.start()).error?.message).toContain('semicolon');
    }
  });
});

onDatabases(['postgres'], (target) => {
  /** A transaction that has its snapshot by the time that `fill` writes to a table from outside it. */
  async function staging(isolationLevel, fill, useOf) {
    const [stage, table] = [await target.table('id int PRIMARY KEY'), await target.table('id int')];
    const pack = new DatabasePackage(target, { transaction: 'required', isolationLevel });
    pack.sql('Start', insert(table, 0));
    await fill(pack, stage);
    pack.sql('Use', useOf(stage, table));
    return [(await pack.start()).error?.message, await idsIn(target, table)];
  }
  const byFlow = (pack, stage) => pack.load('Stage', [1], stage, { settings: outside });
  const bySql = (pack, stage) => pack.sql('Stage', insert(stage, 1), { settings: outside });
  const copy = (stage, table) => `INSERT INTO ${table.sql} SELECT id FROM ${stage.sql}`;
  const stale = [expect.stringMatching(/without the changes that a task outside it made.*Read committed/), []];

  test('it does not commit after reading a table whose changes from outside its snapshot hid', async () => {
    expect(await staging('serializable', byFlow, copy)).toEqual(stale);
    expect(await staging('repeatableRead', bySql, copy)).toEqual(stale);
    expect(await staging('serializable', bySql, (stage) => `DELETE FROM ${stage.sql} WHERE id = 1`)).toEqual(stale);
  });

  test('it commits if it sees such changes, or only adds to their table', async () => {
    expect(await staging(undefined, byFlow, copy)).toEqual([undefined, [0, 1]]);
    expect(await staging('serializable', bySql, (stage) => insert(stage, 2))).toEqual([undefined, [0]]);
  });

  test('it has the isolation level that is asked for, and a later task has the usual one', async () => {
    const pack = new DatabasePackage(target);
    const sql = `SELECT length(current_setting('transaction_isolation'))`;
    pack.count('Inside', sql, { settings: { transaction: 'required', isolationLevel: 'serializable' } });
    pack.count('After', sql);
    const run = await pack.start();
    expect([valueIn(run, 'Inside'), valueIn(run, 'After'), run.saved]).toEqual(['12', '14', []]);
  });

  test('a cancel rolls it back, with what a Bulk Insert has loaded', async () => {
    const table = await target.table('id int');
    const pack = new DatabasePackage(target, { transaction: 'required' });
    const file = pack.file('ids.txt', '1\r\n2\r\n');
    pack.step('bulkInsert', 'Bulk', { connection: pack.db, table: table.table, file, batchSize: 1 });
    pack.sql('Sleep', `${insert(table, 3)}; SELECT pg_sleep(100)`);
    const cancellation = new AbortController();
    const running = pack.start({ signal: cancellation.signal });
    const sleepers = () => target.query(`SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'`);
    await expect.poll(sleepers, patiently).toHaveLength(1);
    cancellation.abort();
    expect(await running).toMatchObject({ status: 'cancelled', saved: [], inDoubt: [], states: { Bulk: 'succeeded' } });
    expect(await idsIn(target, table)).toEqual([]);
  });

  test('a commit that is refused fails the owner', async () => {
    const table = await target.table('id int UNIQUE DEFERRABLE INITIALLY DEFERRED');
    const pack = new DatabasePackage(target);
    await pack.load('Copy', [1, 1], table, { parent: pack.required() });
    const error = { message: expect.stringContaining('could not commit') };
    expect(await pack.start()).toMatchObject({ error, saved: [], inDoubt: [], states: { Load: 'failed' } });
  });

  test('a task is tried again within it, without what its first attempt wrote', async () => {
    const table = await target.table('id int');
    await target.execute('CREATE SEQUENCE attempts');
    const pack = new DatabasePackage(target, { transaction: 'required' });
    const sql = `${insert(table, 1)}\nGO\nSELECT 1 / (nextval('attempts') - 1)`;
    pack.sql('Flaky', sql, { settings: { retry: { times: 1, seconds: 0 } } });
    expect([(await pack.start()).error, await idsIn(target, table)]).toEqual([undefined, [1]]);
  });

  test('a file stays when it is rolled back, and is listed as saved', async () => {
    const table = await target.table('id int');
    const pack = new DatabasePackage(target, { transaction: 'required' });
    const copies = pack.after(await pack.flow('Copy', [1]), 'multicast');
    await pack.into(copies, table.table);
    pack.after(copies, 'flatFileDestination', { connection: pack.file('out.csv') });
    pack.sql('Fail', 'DELETE FROM nowhere');
    expect([(await pack.start()).saved, await idsIn(target, table)]).toEqual([[join(pack.folder, 'out.csv')], []]);
  });
});
