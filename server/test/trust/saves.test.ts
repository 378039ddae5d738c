import { cpSync, readdirSync, symlinkSync, watch } from 'node:fs';
import { resolve } from 'node:path';
import { packageRoutes } from '@millrace/shared/api';
import { newPackage, serialize } from '@millrace/shared/document';
import { expect, test } from 'vitest';
import { Workspace } from '../../src/workspace/index.ts';
import { folderWith } from '../ssis/files.ts';
import { serveBuilt } from './built-server.ts';

const file = 'Work.mill.json';

/** Large enough that writing it takes a while. */
const edition = (number) => ({ ...newPackage(), description: `Edition ${number}. `.repeat(40_000) });

const newWorkspace = () => new Workspace(folderWith({ [file]: serialize(edition(0)) }).path(''));

/** The built server, with an empty file for the run process that it starts ahead of need and does not need here. */
function distWithoutRuns() {
  const copy = folderWith();
  cpSync('package.json', copy.path('package.json'));
  cpSync('dist', copy.path('dist'), { recursive: true, filter: (path) => !path.endsWith('client') });
  symlinkSync(resolve('node_modules'), copy.path('node_modules'), 'junction');
  copy.write('dist/child.js', '');
  return copy.path('dist');
}

/** Kills a server at the first, second or third change that a save makes to the folder, and says what was left. */
async function killDuringSave(workspace, round, options) {
  const before = workspace.openPackage(file);
  const server = await serveBuilt(workspace.root, options);
  let changes = round % 3;
  const watcher = watch(workspace.root, () => changes-- === 0 && server.stop('SIGKILL'));
  const request = { file, version: before.version, document: edition(round) };
  const answer = await server.call(packageRoutes.save, request).catch(() => undefined);
  await server.stop('SIGKILL');
  watcher.close();

  const { document, version, fault } = workspace.openPackage(file);
  expect(fault).toBeUndefined();
  const isNew = serialize(document) === serialize(edition(round));
  expect(isNew || version === before.version).toBe(true);
  if (answer) expect([answer, isNew]).toEqual([{ version }, true]);
  expect(workspace.listPackages()).toEqual([file]);
  return answer ? 'answered' : isNew ? 'new' : 'old';
}

test('100 kills during saves each leave the old package or the new one', async () => {
  const options = { dist: distWithoutRuns() };
  const outcomes = { old: 0, new: 0, answered: 0 };
  let round = 0;
  const lanes = [newWorkspace(), newWorkspace()].map(async (workspace) => {
    // A kill that comes after the answer was not during the save, and does not count.
    while (outcomes.old + outcomes.new < 100) outcomes[await killDuringSave(workspace, ++round, options)]++;
  });
  await Promise.all(lanes);
  expect(outcomes.old).toBeGreaterThan(0);
}, 600_000);

test.skipIf(process.platform === 'win32')('a disk that fills up during a save leaves the old package', async () => {
  const workspace = newWorkspace();
  const server = await serveBuilt(workspace.root, { launcher: ['sh', '-c', 'ulimit -f 64 && exec "$@"', 'sh'] });
  const { version } = workspace.openPackage(file);
  const { error } = await server.call(packageRoutes.save, { file, version, document: edition(1) });
  expect(error).toContain(`${file} cannot be written, and is as it was`);
  expect(workspace.openPackage(file).document).toEqual(edition(0));
  expect(readdirSync(workspace.root)).toEqual([file]);
});
