import { expect, test } from 'vitest';
import { createPackage, createWorkspace, openPackage, openWorkspace } from '../../src/sdk/index.ts';
import { hasPostgres, startPostgres } from '../databases.ts';
import { folderWith } from '../ssis/files.ts';

async function written(folder) {
  const workspace = createWorkspace(folder.path(''));
  workspace.addConnection('Feed', { file: folder.path('feed.csv') });
  workspace.addConnection('Db', `sqlite:${folder.path('a.db')}`);
  workspace.addParameter({ name: 'Region', type: 'DT_WSTR(9)', value: 'North' });
  await workspace.save();
  return folder.read('millrace.json');
}

test('the same steps write the same bytes, so packages keep their connections', async () => {
  const folder = folderWith();
  expect(await written(folder)).toBe(await written(folder));
});

test('a change reaches the packages, and leaves the rest as it was', async () => {
  const folder = folderWith();
  const before = JSON.parse(await written(folder));
  await createPackage(folder.path('loads/Load.mill.json')).save();

  const workspace = await openWorkspace(folder.path(''));
  workspace.connection('Db').configure({ name: 'Store', retainSameConnection: true });
  workspace.connection('Feed').remove();
  workspace.parameter('$Project::Region').configure({ value: 'South' });
  expect(() => workspace.parameter('Year')).toThrow('The workspace');
  await workspace.save();

  const [id, db] = Object.entries(before.connections).find(([, { name }]) => name === 'Db');
  const { connections, parameters } = JSON.parse(folder.read('millrace.json'));
  expect(connections).toEqual({ [id]: { ...db, name: 'Store', retainSameConnection: true } });
  expect(Object.values(parameters)).toMatchObject([{ name: 'Region', value: 'South' }]);
  expect((await openPackage(folder.path('loads/Load.mill.json'))).connection('Store').id).toBe(id);
});

test("a save does not write over another's change", async () => {
  const folder = folderWith();
  const stale = await openWorkspace(folder.path(''));
  const text = await written(folder);
  await expect(stale.save()).rejects.toThrow('millrace.json');
  expect(folder.read('millrace.json')).toBe(text);
});

test.runIf(hasPostgres())(
  'a password serves the packages of this program, and is not saved',
  async ({ onTestFinished }) => {
    const [folder, postgres] = [folderWith(), await startPostgres()];
    onTestFinished(() => postgres.stop());
    const workspace = createWorkspace(folder.path(''));
    workspace.addConnection('Db', postgres.url);
    await workspace.save();
    const pkg = createPackage(folder.path('Ask.mill.json'));
    pkg.addTask('executeSql', { connection: pkg.connection('Db'), properties: { sql: 'SELECT 1' } });
    expect((await pkg.run()).tasks).toMatchObject([{ state: 'succeeded' }]);
    expect(folder.read('millrace.json')).not.toContain(postgres.password);
  },
);
