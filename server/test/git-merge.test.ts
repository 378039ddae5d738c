import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Conflict, mergeValues } from '../src/merge/merge-values.ts';
import { validateFile } from '../src/preflight/validate-files.ts';
import { createPackage, openPackage } from '../src/sdk/index.ts';
import { writeSampleWorkspace } from '../src/workspace/sample.ts';
import { builtProgram } from './built-program.ts';

let root: string;
let file: string;

function git(...args) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  return spawnSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: root,
    encoding: 'utf8',
  });
}

function commit() {
  git('add', '-A');
  expect(git('commit', '-m', 'Change').status).toBe(0);
}

/** Customers → Label → Share → File */
beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'millrace-merge-'));
  file = join(root, 'Flow.mill.json');
  await writeSampleWorkspace(root);
  const pkg = createPackage(file);
  const flow = pkg.addDataFlow('Flow');
  const source = await flow.add('databaseSource', {
    name: 'Customers',
    connection: pkg.connection('Shop'),
    properties: { table: 'customers' },
  });
  const label = await flow.add('derivedColumn', { name: 'Label', from: source });
  label.output('Output').addColumn({ name: 'label', expression: 'UPPER(region)' });
  const share = await flow.add('multicast', { name: 'Share', from: label });
  await flow.add('flatFileDestination', {
    name: 'File',
    from: share,
    connection: pkg.addConnection('Out', { file: join(root, 'out.csv') }),
  });
  await pkg.save();
  git('init', '-b', 'main');
  commit();
});

afterEach(() => rmSync(root, { recursive: true, force: true }));

/** Makes each change on a branch of its own, and gives the exit status of their merge. */
async function merge(theirs, ours) {
  for (const [change, checkout] of [
    [theirs, ['-b', 'theirs']],
    [ours, ['main']],
  ]) {
    git('checkout', ...checkout);
    const pkg = await openPackage(file);
    await change(pkg.dataFlow('Flow'), pkg);
    await pkg.save();
    commit();
  }
  return git('merge', 'theirs').status;
}

async function runMerged() {
  expect(await validateFile(file)).toEqual([]);
  const { rows } = await (await openPackage(file)).run();
  return { rows, line: readFileSync(join(root, 'out.csv'), 'utf8').split(/\r?\n/)[1] };
}

const relabel = (expression) => (flow) => flow.component('Label').output('Output').setExpression(expression, 'label');

const addLoad = (name) => (flow, pkg) =>
  flow.add('databaseDestination', {
    name,
    from: flow.component('Share'),
    connection: pkg.connection('Warehouse'),
    properties: { table: 'DimCustomer' },
  });

const addSource = (name, table) => async (flow, pkg) => {
  const source = await flow.add('databaseSource', { name, connection: pkg.connection('Shop'), properties: { table } });
  source.output('Output').setDropsRows(true);
};

test('plain git merges edits to different components', async () => {
  const semicolons = (flow) => flow.component('File').setComponentProperty('delimiter', ';');
  expect(await merge(relabel('LOWER(region)'), semicolons)).toBe(0);
  expect((await runMerged()).line).toBe('1;Alder Mill Bakery;North;2021-03-14;north');
});

test('plain git merges a new component with an edit to another', async () => {
  expect(await merge(addLoad('Dimension'), relabel('LOWER(region)'))).toBe(0);
  expect(await runMerged()).toMatchObject({ rows: { Dimension: 8, File: 8 }, line: expect.stringMatching(/north$/) });
});

test('plain git merges two new components', async () => {
  expect(await merge(addLoad('Dimension'), addSource('Orders', 'orders'))).toBe(0);
  expect((await runMerged()).rows).toMatchObject({ Dimension: 8, File: 8 });
  const { components } = (await openPackage(file)).dataFlow('Flow');
  expect(components.map(({ name }) => name).sort()).toEqual([
    'Customers',
    'Dimension',
    'File',
    'Label',
    'Orders',
    'Share',
  ]);
});

async function useDriver() {
  git('config', 'merge.millrace.driver', `"${process.execPath}" "${builtProgram}" merge %O %A %B`);
  await writeFile(join(root, '.git/info/attributes'), '*.mill.json merge=millrace\n');
}

test('new components that are neighbours in the file conflict in plain git, and the driver merges them', async () => {
  expect(await merge(addSource('Orders', 'orders'), addSource('Orders, large', 'large_orders'))).toBe(1);
  expect(await validateFile(file)).toMatchObject([{ code: 'merge-conflict' }]);
  git('merge', '--abort');
  await useDriver();
  expect(git('merge', 'theirs').status).toBe(0);
  expect(await validateFile(file)).toEqual([]);
  expect((await openPackage(file)).dataFlow('Flow').components).toHaveLength(6);
});

test('the driver leaves a real conflict to the user, with markers', async () => {
  await useDriver();
  expect(await merge(relabel('LOWER(region)'), relabel('TRIM(region)'))).toBe(1);
  expect(readFileSync(file, 'utf8')).toMatch(/<<<<<<< ours\n.*TRIM.*\n=======\n.*LOWER.*\n>>>>>>> theirs/);
});

test('lists merge by id, unless both sides have changed their members or one has edited what the other removed', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id, name: id }));
  const renamed = { ...a, name: 'A' };
  expect(mergeValues([a, b], [renamed, b], [c, a])).toEqual([c, renamed]);
  expect(() => mergeValues([a], [a, b], [a, c])).toThrow(Conflict);
  expect(() => mergeValues([a, b], [renamed, b], [b])).toThrow(Conflict);
  expect(() => mergeValues({ a }, { a: renamed }, {})).toThrow(Conflict);
});
