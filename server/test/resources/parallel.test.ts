import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SharedEngine } from '../../src/resources/shared-engine.ts';
import { Activity, Stalls } from '../../src/resources/stalls.ts';
import { Workbenches } from '../../src/resources/workbenches.ts';
import { onDatabases } from '../connectors/targets.ts';
import { DatabasePackage, idsIn } from './package.ts';

const range = (from, length) => Array.from({ length }, (_, index) => from + index);

onDatabases(['sqlite'], (target) => {
  const sideBySide = () => new DatabasePackage(target, { maxConcurrentExecutables: 6 });

  test('flows that append to one file lose none of their rows', async () => {
    const pack = sideBySide();
    const connection = pack.file('out.csv');
    for (const id of [1, 2, 3]) {
      const source = await pack.flow(`Copy ${id}`, [id], { beside: true });
      pack.after(source, 'flatFileDestination', { connection, rowDelimiter: '\n', append: true });
    }
    expect((await pack.start()).error).toBeUndefined();
    expect(readFileSync(join(pack.folder, 'out.csv'), 'utf8').trim().split('\n').sort()).toEqual(['1', '2', '3', 'id']);
  });

  test("readers and writers of one database never meet each other's locks", async () => {
    const [big, table] = [await target.table('id int'), await target.table('id int')];
    await target.load(
      big,
      range(0, 30_000).map((id) => [String(id)]),
    );
    const pack = sideBySide();
    pack.step('dataFlow', 'Read', { beside: true });
    const source = await pack.discover(pack.add('databaseSource', { connection: pack.db, table: big.table }));
    pack.after(source, 'flatFileDestination', { connection: pack.file('out.csv') });
    await pack.load('Copy', [1, 2], table, { beside: true });
    for (const id of [3, 4])
      pack.sql(`Insert ${id}`, `BEGIN; INSERT INTO ${table.sql} VALUES (${id}); SELECT 1; COMMIT`, { beside: true });
    expect([(await pack.start()).error, await idsIn(target, table)]).toEqual([undefined, [1, 2, 3, 4]]);
  });
});

onDatabases(['postgres'], (target) => {
  test('four flows wait for their database at the same time', async () => {
    await target.execute(`CREATE SEQUENCE arrivals; CREATE FUNCTION meet() RETURNS int AS $$ BEGIN
      PERFORM nextval('arrivals');
      WHILE (SELECT last_value FROM arrivals) < 4 LOOP PERFORM pg_sleep(0.02); END LOOP;
      RETURN 1; END $$ LANGUAGE plpgsql`);
    const pack = new DatabasePackage(target, { maxConcurrentExecutables: 4 });
    for (const id of range(1, 4)) {
      pack.step('dataFlow', `Flow ${id}`, { beside: true });
      const source = pack.add('databaseSource', { connection: pack.db, accessMode: 'sql', sql: 'SELECT meet() AS id' });
      pack.after(await pack.discover(source), 'flatFileDestination', { connection: pack.file(`${id}.csv`) });
    }
    expect((await pack.start()).error).toBeUndefined();
  });

  test('two transactions that replace two tables in opposite orders end, and one of them commits', async () => {
    const tables = [await target.table('id int'), await target.table('id int')];
    const pack = new DatabasePackage(target, { maxConcurrentExecutables: 4 });
    for (const id of [1, 2]) {
      const parent = pack.required(`Load ${id}`, {}, { beside: true });
      for (const [place, table] of (id === 1 ? tables : tables.toReversed()).entries())
        await pack.load(`Copy ${id} ${place}`, [id], table, { parent, mode: 'replace' });
    }
    const { error } = await pack.start();
    const [first, second] = [await idsIn(target, tables[0]), await idsIn(target, tables[1])];
    expect([first.length, second, error?.message]).toEqual([1, first, error && expect.stringContaining('has locked')]);
  });
});

function engineWith(memoryLimit) {
  const workbenches = new Workbenches();
  onTestFinished(() => workbenches.close());
  const engine = new SharedEngine(workbenches, memoryLimit);
  return (work) => engine.use(new Activity(new Stalls()), work);
}

test('running flows draw on one memory limit, and have tables of their own', async () => {
  const use = engineWith('2GB');
  const used = async (workbench) =>
    Number((await workbench.query('SELECT sum(memory_usage_bytes) FROM duckdb_memory()'))[0][0]);
  await use(async (one) => {
    await one.run('CREATE TABLE t AS SELECT 1 AS n');
    const before = await used(one);
    await use(async (other) => {
      await other.run('CREATE TABLE t AS SELECT hash(n) AS n FROM range(2000000) AS r (n)');
      expect(await used(one)).toBeGreaterThan(before + 10e6);
    });
    expect(await used(one)).toBeLessThan(before + 5e6);
    expect(await one.query('SELECT count(*) FROM t')).toEqual([['1']]);
  });
});

test('a flow spills to disk what the limit has no room for', async () => {
  const rows = await engineWith('100MB')(async (workbench) => {
    await workbench.run('CREATE TABLE t AS SELECT hash(n) AS n FROM range(15000000) AS r (n)');
    return workbench.query('SELECT count(*), (SELECT count(*) > 0 FROM duckdb_temporary_files()) FROM t');
  });
  expect(rows).toEqual([['15000000', 'true']]);
});

test('under a limit that is too small to share, flows take turns', async () => {
  const use = engineWith('300MB');
  let [running, most] = [0, 0];
  const flow = async (workbench) => {
    most = Math.max(most, ++running);
    await workbench.query('SELECT 1');
    running--;
  };
  await Promise.all([use(flow), use(flow), use(flow)]);
  expect(most).toBe(1);
});
