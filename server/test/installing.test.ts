import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { examples } from './sdk/examples.ts';

const root = join(import.meta.dirname, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'millrace-install-'));
const clone = join(scratch, 'clone');
const env = { ...process.env, npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };
const timeout = 400_000;

async function run(cwd, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** A repository of the working tree as it is, with nothing installed or built. */
beforeAll(async () => {
  const files = (await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(root, name))))
    cpSync(join(root, file), join(clone, file));
  await run(clone, 'git', 'init');
  await run(clone, 'git', 'add', '-A');
  await run(
    clone,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-m',
    'All',
  );
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }), timeout);

async function install(name, spec) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  await run(folder, 'npm', 'install', '--prefix', folder, spec);
  return folder;
}

async function expectInitServeAndRun(folder, { onTestFinished }) {
  const millrace = join(folder, 'node_modules/.bin/millrace');
  await run(folder, millrace, 'init', 'sample');
  for (const sample of ['Load orders', 'Combine notes']) {
    expect(JSON.parse(await run(folder, millrace, 'run', `sample/${sample}.mill.json`, '--json')).status).toBe(
      'succeeded',
    );
  }

  const server = spawn(millrace, ['serve', 'sample', '--port', '0'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(async () => void (server.kill() && (await once(server, 'exit'))));
  const [address] = await once(createInterface(server.stdout), 'line');
  const { origin, searchParams } = new URL(address);
  const get = (path) =>
    fetch(new URL(path, origin), { headers: { authorization: `Bearer ${searchParams.get('token')}` } });
  const script = /<script[^>]* src="([^"]+)"/.exec(await (await get('/')).text())[1];
  expect((await get(script)).headers.get('content-type')).toContain('javascript');
  expect((await (await get('/api/packages')).json()).packages).toContainEqual({ file: 'Load orders.mill.json' });
}

test.concurrent("from npm pack's tarball it can init, serve and run, and the manual's programs compile and run", {
  timeout,
}, async (context) => {
  await run(clone, 'npm', 'pack', '--pack-destination', scratch);
  const folder = await install(
    'from-tarball',
    join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith('.tgz')),
    ),
  );
  await expectInitServeAndRun(folder, context);

  const require = createRequire(import.meta.url);
  const schema = createRequire(join(folder, 'any.js')).resolve('millrace/schema/package.schema.json');
  expect(JSON.parse(readFileSync(schema, 'utf8')).title).toContain('.mill.json');

  const wrong = `import { createPackage } from 'millrace';
    // @ts-expect-error The types are real, and not any.
    createPackage('a.mill.json').addDataFlow().addComponent('sort').input('Input').setUsageType('id', 'sometimes');`;
  const programs = [wrong, ...examples.map(({ code }) => code)].map((code, index) => {
    writeFileSync(join(folder, `${index}.mts`), code);
    return `${index}.mts`;
  });
  const folderOf = (name) => dirname(require.resolve(`${name}/package.json`));
  const settings = [
    '--strict',
    '--module',
    'nodenext',
    '--types',
    'node',
    '--typeRoots',
    dirname(folderOf('@types/node')),
  ];
  await run(folder, process.execPath, join(folderOf('typescript'), 'bin/tsc'), ...settings, ...programs);
  const printed = await run(join(folder, 'sample'), process.execPath, join(folder, `${examples.length}.mjs`));
  expect(printed.trim().split('\n')).toEqual(examples.at(-1).printed);
});

test.concurrent('from a git URL it can init, serve and run', { timeout }, async (context) => {
  await expectInitServeAndRun(await install('from-git', `git+${pathToFileURL(clone)}`), context);
});
