// Loads and reads PostgreSQL three ways: with psql's \copy, with the connector alone, and with a whole `millrace run`.
// Usage: databases.ts [ROWS]
import { equal } from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { serialize } from '@millrace/shared/document';
import { withSession } from '../server/src/connectors/index.ts';
import { hasPostgres, startPostgres } from '../server/test/databases.ts';
import { Flow } from '../shared/test/flow.ts';
import { inBench } from './measure.ts';

if (!hasPostgres()) process.exit();
const rows = Number(process.argv[2] ?? 1_000_000);
const rounds = 3;
const table = { name: 'orders' };
const folder = mkdtempSync(join(tmpdir(), 'millrace-bench-'));
const [input, output] = [join(folder, 'in.csv'), join(folder, 'out.csv')];
const server = await startPostgres();

const digest = (file: string): string => createHash('sha1').update(readFileSync(file)).digest('hex');
const checksum = async (): Promise<string> =>
  String(await server.query('SELECT count(*), sum(hashtext(orders::text)) FROM orders'));

async function timed(program: string, args: string[]): Promise<number> {
  const start = performance.now();
  await promisify(execFile)(program, args, {
    cwd: folder,
    env: { ...process.env, MILLRACE_SECRET_POSTGRES: server.password },
  });
  return (performance.now() - start) / 1000;
}

const psql = (command: string): Promise<number> => timed('psql', ['-X', '-c', command, server.url]);

const millrace = (file: string): Promise<number> =>
  timed(process.execPath, [inBench('../dist/millrace.js'), 'run', file]);

async function connector(direction: 'load' | 'read'): Promise<{ seconds: number; megabytes: number }> {
  const args = [
    ...process.execArgv,
    inBench('databases-transfer.ts'),
    direction,
    server.url,
    direction === 'load' ? input : output,
  ];
  return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
}

async function generate(count: number): Promise<void> {
  await server.query(`DROP TABLE IF EXISTS orders;
    CREATE TABLE orders (order_id bigint, customer_id int, ordered_at timestamp(0), sku varchar(20), qty int, price numeric(10,2), note text);
    INSERT INTO orders SELECT n, n % 99991, TIMESTAMP '2020-01-01' + n * INTERVAL '37 s', 'SKU-' || n % 4999, n % 20 + 1,
      n % 99989 / 100.0, CASE WHEN n % 10 > 0 THEN 'note, ' || left(md5(n::text), 8) END FROM generate_series(1, ${count}) AS n`);
  await psql(`\\copy orders TO '${input}' csv`);
}

/** Writes the two packages: a file into the table, and the table into a file. */
async function design(): Promise<void> {
  const description = await withSession(server.connection, server.access, (session) =>
    session.describe({ kind: 'table', table }),
  );
  const fileAt = (flow: Flow, path: string): string =>
    flow.edit.putConnection({ name: 'File', kind: 'file', settings: { path } });

  const load = new Flow();
  const file = load.add('flatFileSource', {
    connection: fileAt(load, 'in.csv'),
    header: false,
    delimiter: ',',
    skipRows: 0,
    trimSpaces: false,
  });
  file.reinitializeMetadata({
    columns: description.columns.map(({ name, type }) => ({ name, type, typeIsAssumed: true })),
  });
  const destination = load.after(file, 'databaseDestination', {
    connection: load.edit.putConnection(server.connection),
    table,
  });
  destination.reinitializeMetadata(description);
  destination.input('Input').autoMap();
  writeFileSync(join(folder, 'load.mill.json'), serialize(load.document));

  const read = new Flow();
  const source = read.add('databaseSource', { connection: read.edit.putConnection(server.connection), table });
  source.reinitializeMetadata(description);
  read.after(source, 'flatFileDestination', { connection: fileAt(read, 'out.csv'), header: false });
  writeFileSync(join(folder, 'read.mill.json'), serialize(read.document));
}

/** Runs the contenders in turn, checks every result, and prints each one's best time against the first's. */
async function race(
  title: string,
  contenders: Record<string, () => Promise<number>>,
  reset: () => Promise<unknown>,
  check: () => Promise<void>,
): Promise<void> {
  const best = new Map<string, number>();
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      await reset();
      best.set(name, Math.min(best.get(name) ?? Infinity, await run()));
      await check();
    }
  }
  const [baseline = 0] = best.values();
  console.log(`${title}, ${rows.toLocaleString('en')} rows, best of ${rounds} (target: within 2x)`);
  for (const [name, seconds] of best)
    console.log(`  ${name.padEnd(16)}${seconds.toFixed(2)} s  ${(seconds / baseline).toFixed(2)}x`);
}

async function peakMemory(count: number): Promise<void> {
  await generate(count);
  const read = await connector('read');
  await server.query('TRUNCATE orders');
  const load = await connector('load');
  console.log(
    `  ${count.toLocaleString('en').padEnd(16)}load ${Math.round(load.megabytes)} MB, read ${Math.round(read.megabytes)} MB`,
  );
}

try {
  await generate(rows);
  await design();
  const [expectedRows, expectedFile] = [await checksum(), digest(input)];
  await race(
    'Loading PostgreSQL from CSV',
    {
      'psql \\copy': () => psql(`\\copy orders FROM '${input}' csv`),
      connector: async () => (await connector('load')).seconds,
      'millrace run': () => millrace('load.mill.json'),
    },
    () => server.query('TRUNCATE orders'),
    async () => equal(await checksum(), expectedRows),
  );
  await race(
    'Reading PostgreSQL into CSV',
    {
      'psql \\copy': () => psql(`\\copy orders TO '${output}' csv`),
      connector: async () => (await connector('read')).seconds,
      'millrace run': () => millrace('read.mill.json'),
    },
    async () => rmSync(output, { force: true }),
    async () => equal(digest(output), expectedFile),
  );
  console.log("The connector's peak memory, by rows");
  for (const count of [rows, 4 * rows]) await peakMemory(count);
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
