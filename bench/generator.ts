import { equal } from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { hasPostgres, startPostgres } from '../server/test/databases.ts';
import { type BenchOptions, emptyFolder, median, millrace, report, timeCommand } from './measure.ts';

const [few, many] = [200, 2000];
const types = ['INTEGER', 'VARCHAR(50)', 'DECIMAL(12,2)', 'DATE', 'BOOLEAN', 'TEXT', 'BIGINT'];
const columns = [
  'id BIGINT NOT NULL PRIMARY KEY',
  'updated_at TIMESTAMP NOT NULL',
  ...Array.from({ length: 28 }, (_, index) => `column_${index} ${types[index % types.length]}`),
];

const numbers = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** In batches, since PostgreSQL holds a lock on every table that a transaction creates. */
const scriptsFor = (prefix: string): string[] =>
  numbers(many / few).map((batch) =>
    numbers(few)
      .map((index) => `CREATE TABLE ${prefix}_${batch * few + index} (${columns.join(', ')});`)
      .join('\n'),
  );

/** Every other load is incremental. */
const tablesFor = (count: number): object[] =>
  numbers(count).map((index) => ({
    source: `source_${index}`,
    destination: `target_${index}`,
    ...(index % 2 === 1 && { load: 'incremental', watermark: 'updated_at', key: ['id'] }),
  }));

function generate(source: string, destination: string, count: number): { seconds: number; megabytes: number } {
  const folder = emptyFolder('generator-run');
  const [metadata, out, peak] = [join(folder, 'tables.json'), join(folder, 'out'), join(folder, 'peak')];
  writeFileSync(metadata, JSON.stringify({ source, destination, tables: tablesFor(count) }));
  const hook = `import { writeFileSync } from 'node:fs';
    process.on('exit', () => writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`;
  const seconds = timeCommand([...millrace, 'generate', metadata, '--out', out], {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hook)}`,
  });
  equal(readdirSync(out).length, count);
  return { seconds, megabytes: (Number(readFileSync(peak, 'utf8')) * 1024) / 1e6 };
}

function measure(title: string, source: string, destination: string, rounds: number): void {
  const turns = numbers(rounds).map(() => [few, many].map((count) => generate(source, destination, count)));
  const medianOf = (size: number, figure: 'seconds' | 'megabytes'): number =>
    median(turns.map((turn) => turn[size]?.[figure] ?? Number.NaN));
  const [short, long, light, heavy] = [
    medianOf(0, 'seconds'),
    medianOf(1, 'seconds'),
    medianOf(0, 'megabytes'),
    medianOf(1, 'megabytes'),
  ];
  report(`${title}, ${few} packages`, `${short.toFixed(2)} s`, { text: 'under 5 s', isMet: short < 5 });
  report(`${title}, ${many} packages`, `${long.toFixed(2)} s, ${(long / short).toFixed(1)}×`, {
    text: 'at most 12×',
    isMet: long <= 12 * short,
  });
  report(`${title}, peak memory`, `${light.toFixed(0)} MB and ${heavy.toFixed(0)} MB`, {
    text: 'flat: at most 1.5×',
    isMet: heavy <= 1.5 * light,
  });
}

function sqliteWith(path: string, prefix: string): string {
  const database = new Database(path);
  database.exec(`BEGIN; ${scriptsFor(prefix).join('\n')} COMMIT;`);
  database.close();
  return `sqlite:${path}`;
}

/** `millrace generate` on tables of 30 columns, in databases that hold 2,000 of each. */
export async function generateMany({ rounds }: BenchOptions): Promise<void> {
  const folder = emptyFolder('generator');
  measure(
    'SQLite',
    sqliteWith(join(folder, 'shop.db'), 'source'),
    sqliteWith(join(folder, 'warehouse.db'), 'target'),
    rounds,
  );
  if (!hasPostgres()) return;
  const server = await startPostgres();
  try {
    for (const script of [...scriptsFor('source'), ...scriptsFor('target')]) await server.query(script);
    await server.query('ANALYZE');
    measure('PostgreSQL', server.url, server.url, rounds);
  } finally {
    await server.stop();
  }
}
