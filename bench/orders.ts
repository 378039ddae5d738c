import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type PackageDocument, packageSchema } from '@millrace/shared/document';
import {
  type BenchOptions,
  emptyFolder,
  inBench,
  median,
  millrace,
  report,
  takeTurns,
  timeAndWeigh,
  timeCommand,
  workFolder,
} from './measure.ts';
import { ordersData } from './orders-data.ts';

export const ordersFile = 'orders.mill.json';
const outputs = ['rejects', 'unmatched', 'large', 'summary'];
const python = process.env.MILLRACE_BENCH_PYTHON ?? 'python3';

/** The file of each of the package's connections, by name. */
const ordersFiles = (data: string, out: string): [string, string][] => [
  ...['orders', 'customers'].map((name): [string, string] => [name, join(data, `${name}.csv`)]),
  ...outputs.map((name): [string, string] => [name, join(out, `${name}.csv`)]),
];

export function ordersPackage(data: string, out: string): PackageDocument {
  const document = packageSchema.parse(JSON.parse(readFileSync(inBench(ordersFile), 'utf8')));
  const paths = new Map(ordersFiles(data, out));
  for (const { name, settings } of Object.values(document.connections)) settings.path = paths.get(name) ?? '';
  return document;
}

/** It runs a copy of the package, so that the run's history stays out of the repository. */
export function ordersCommand(data: string, out: string): string[] {
  const copy = join(out, ordersFile);
  copyFileSync(inBench(ordersFile), copy);
  return [...millrace, 'run', copy, ...ordersFiles(data, out).flatMap((pair) => ['--connection', pair.join('=')])];
}

const byHand = (data: string, out: string): string[] => [process.execPath, inBench('baselines/duckdb.js'), data, out];

/** Streamed, because a child's peak memory starts from its parent's, and later suites weigh their children. */
async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path)) hash.update(bytes);
  return hash.digest('hex');
}

async function requireIdentical(ours: string, theirs: string): Promise<void> {
  for (const name of outputs) {
    const [a, b] = [join(ours, `${name}.csv`), join(theirs, `${name}.csv`)];
    if ((await digestOf(a)) !== (await digestOf(b))) throw new Error(`${a} differs from ${b}, so no time counts.`);
  }
}

export async function againstBaselines({ rows, rounds }: BenchOptions): Promise<void> {
  const data = ordersData(workFolder, rows);
  const [ours, sql, polars] = [emptyFolder('millrace'), emptyFolder('duckdb'), emptyFolder('polars')];
  const hasPolars = spawnSync(python, ['-c', 'import polars']).status === 0;
  if (!hasPolars)
    console.log(`  SKIPPING Polars, which ${python} cannot import. Set MILLRACE_BENCH_PYTHON to one that can.`);
  const commands = [ordersCommand(data, ours), byHand(data, sql)];
  if (hasPolars) commands.push([python, inBench('baselines/with_polars.py'), data, polars]);

  const [time = 0, sqlTime = 0, polarsTime] = takeTurns(
    rounds,
    commands.map((command) => () => timeCommand(command)),
  );
  for (const theirs of hasPolars ? [sql, polars] : [sql]) await requireIdentical(ours, theirs);
  const against = (other: number): string => `${other.toFixed(2)} s, and Millrace takes ${(time / other).toFixed(2)}×`;
  report('Millrace', `${time.toFixed(2)} s, with identical output`);
  report('Hand-written DuckDB SQL', against(sqlTime), { text: 'at most 1.4×', isMet: time <= 1.4 * sqlTime });
  if (polarsTime) report('Polars', against(polarsTime), { text: 'under 1×', isMet: time < polarsTime });
}

export async function underMemoryLimit({ rows, rounds }: BenchOptions): Promise<void> {
  const [ours, sql] = [emptyFolder('millrace'), emptyFolder('duckdb')];
  const usual = ordersCommand(ordersData(workFolder, rows), ours);
  const [usualTime = 0] = takeTurns(rounds, [() => timeCommand(usual)]);
  const data = ordersData(workFolder, 10 * rows);
  const limited = [...ordersCommand(data, ours), '--memory', '1GB'];
  const runs = Array.from({ length: Math.min(rounds, 3) }, () => timeAndWeigh(limited));
  const [seconds, megabytes] = [median(runs.map((run) => run.seconds)), Math.max(...runs.map((run) => run.megabytes))];
  timeCommand(byHand(data, sql));
  await requireIdentical(ours, sql);

  const ratio = seconds / usualTime;
  report('Ten times the rows, --memory 1GB', `${seconds.toFixed(1)} s, or ${ratio.toFixed(1)}×`, {
    text: 'at most 16×',
    isMet: ratio <= 16,
  });
  report('Peak memory of both processes', `${megabytes.toFixed(0)} MB`, {
    text: 'under 1,500 MB',
    isMet: megabytes < 1500,
  });
}
