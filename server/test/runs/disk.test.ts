import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CopyingPackage } from './copying.ts';
import { csvOf, LoadingFlow } from './loading-flow.ts';
import { patiently, start } from './processes.ts';

/** Whether a command works on this machine, with a notice if it does not. */
function works(purpose, command, ...args) {
  const isWorking = spawnSync(command, args).status === 0;
  if (!isWorking) process.stderr.write(`\nSKIPPING the test of ${purpose}, which needs a working ${command}.\n`);
  return isWorking;
}

const container = ['unshare', '--pid', '--fork', '--mount-proc'];
const hasContainers = works('containers and full disks', ...container, 'true');

test.runIf(works('flushing', 'strace', '-o', '/dev/null', 'true'))(
  'a file is flushed before it takes its name, and its folders after',
  async () => {
    const pkg = await new CopyingPackage().flow();
    pkg.toFile('new/out.csv');
    const prefix = ['strace', '-f', '-y', '-e', 'trace=fsync,/rename', '-o', join(pkg.folder, 'trace')];
    expect((await pkg.launch(undefined, { prefix }).ended).code).toBe(0);
    const calls = pkg.read('trace').replaceAll(pkg.folder, '.').split('\n');
    const order = [
      /fsync\(\d+<.\/.millrace-\w+.tmp>/,
      /rename.*"\.\/new\/out.csv"/,
      /fsync\(\d+<.\/new>/,
      /fsync\(\d+<\.>/,
    ];
    const found = calls.map((call) => order.findIndex((pattern) => pattern.test(call))).filter((at) => at >= 0);
    expect(found).toEqual([0, 1, 2, 3]);
  },
);

test.skipIf(process.platform === 'win32').each([
  ['DuckDB', {}],
  ['a stream', { encoding: 'windows-1252' }],
])('a private file that %s writes is never more open than it was, and keeps its owner', async (_, options) => {
  const pkg = await new CopyingPackage().flow();
  const path = join(pkg.folder, 'out.csv');
  writeFileSync(path, 'old');
  chmodSync(path, 0o640);
  if (process.getuid() === 0) chownSync(path, 4321, 8765);
  const { uid, gid, mode } = statSync(path);
  pkg.toFile('out.csv', options);

  const modes = new Set();
  const hear = () => {
    for (const name of readdirSync(pkg.folder).filter((name) => name.endsWith('.tmp')))
      modes.add(statSync(join(pkg.folder, name), { throwIfNoEntry: false })?.mode ?? mode);
  };
  expect((await pkg.start({ hear })).status).toBe('succeeded');
  expect(modes.size).toBeGreaterThan(0);
  expect([...modes].filter((seen) => seen & ~mode)).toEqual([]);
  expect([pkg.read('out.csv'), statSync(path)]).toMatchObject([csvOf(3), { uid, gid, mode }]);
});

/** Root may read any folder, unless it gives that right up. */
const unprivileged = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : ['env'];

test.runIf(works('a drop folder', ...unprivileged, 'true'))(
  'a file can be left in a folder that its writer may not list',
  async () => {
    const pkg = await new CopyingPackage().flow();
    const folder = join(pkg.folder, 'drop');
    mkdirSync(folder, { mode: 0o300 });
    pkg.toFile('drop/out.csv');
    const { run } = await pkg.launch(undefined, { prefix: unprivileged }).ended;
    chmodSync(folder, 0o700);
    expect([run.error, readdirSync(folder), pkg.read('drop/out.csv')]).toEqual([undefined, ['out.csv'], csvOf(3)]);
  },
);

test.runIf(hasContainers)('a run in another container leaves live work in a shared temporary folder', async () => {
  const flow = await LoadingFlow.create();
  await flow.addEndlessSource();
  const live = start(flow);
  await vi.waitUntil(() => live.scratch().length >= 2, patiently);
  const folders = live.scratch();

  const other = await new CopyingPackage().flow();
  other.toFile('out.csv');
  expect((await other.launch(undefined, { prefix: container, temp: join(flow.folder, 'temp') }).ended).code).toBe(0);
  expect(live.scratch()).toEqual(expect.arrayContaining(folders));
  live.command.kill();
  await live.ended;
});

/** Runs the package where `folder` is a disk of 64 kB, which only that run sees. */
function launchWithSmall(pkg, folder) {
  mkdirSync(folder, { recursive: true });
  const prefix = ['unshare', '--mount', 'sh', '-c', 'mount -t tmpfs -o size=64k none "$0" && exec "$@"', folder];
  return pkg.launch(undefined, { prefix }).ended;
}

test.runIf(hasContainers).each([
  ['DuckDB', {}],
  ['a stream', { encoding: 'windows-1252' }],
])('a full disk under what %s writes is named', async (_, options) => {
  const pkg = await new CopyingPackage(50_000).flow();
  const folder = join(pkg.folder, 'small');
  pkg.toFile('small/out.csv', options);
  const { message } = (await launchWithSmall(pkg, folder)).run.error;
  expect(message).toContain(`The disk that holds ${folder} is full.`);
  expect(message).not.toContain('TMPDIR');
});

test.runIf(hasContainers)('a full temporary folder is named, with the way to move it', async () => {
  const pkg = await new CopyingPackage(50_000).flow();
  const folder = join(pkg.folder, 'temp');
  pkg.toFile('out.csv', { encoding: 'windows-1252' });
  const { message } = (await launchWithSmall(pkg, folder)).run.error;
  expect(message).toContain(`temporary folder ${folder} is full. Free some space, or set TMPDIR`);
});
