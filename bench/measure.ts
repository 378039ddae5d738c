import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Generated data stays here between runs. */
export const workFolder = process.env.MILLRACE_BENCH_FOLDER ?? join(tmpdir(), 'millrace-bench');

export const inBench = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export const millrace = [process.execPath, inBench('../dist/millrace.js')];

export function emptyFolder(name: string): string {
  const folder = join(workFolder, name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Runs a command to its end, and gives the seconds that the whole process took. */
export function timeCommand([program = '', ...args]: readonly string[], env: NodeJS.ProcessEnv = {}): number {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed: ${error?.message ?? stderr}`);
  return (performance.now() - start) / 1000;
}

/** Also adds up the peak memory of every Node process that the command starts. */
export function timeAndWeigh(command: readonly string[]): { seconds: number; megabytes: number } {
  const log = join(emptyFolder('memory'), 'peaks');
  const hook = `import { appendFileSync } from 'node:fs';
    process.on('exit', () => appendFileSync(${JSON.stringify(log)}, process.resourceUsage().maxRSS + ' '));`;
  const seconds = timeCommand(command, { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hook)}` });
  const peaks = existsSync(log) ? readFileSync(log, 'utf8').trim().split(' ').map(Number) : [];
  if (peaks.length !== 2)
    throw new Error(`${peaks.length} processes reported their memory, instead of the command and its child.`);
  return { seconds, megabytes: (peaks.reduce((sum, kibibytes) => sum + kibibytes) * 1024) / 1e6 };
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

/**
 * Takes turns, so that a busy moment of the machine falls on all alike. Each round is shuffled, since what a
 * process leaves in the machine's memory and caches affects the next. Gives each one's median.
 */
export function takeTurns(rounds: number, contestants: readonly (() => number)[]): number[] {
  const entries = contestants.map((run) => ({ run, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    const drawn = entries.map((entry) => ({ ...entry, lot: Math.random() })).sort((a, b) => a.lot - b.lot);
    for (const { run, times } of drawn) times.push(run());
  }
  return entries.map(({ times }) => median(times));
}

export function report(measure: string, result: string, target?: { text: string; isMet: boolean }): void {
  const verdict = target ? `  (target: ${target.text}; ${target.isMet ? 'met' : 'MISSED'})` : '';
  console.log(`  ${measure.padEnd(34)}${result}${verdict}`);
}

export interface BenchOptions {
  readonly rows: number;
  readonly rounds: number;
}
