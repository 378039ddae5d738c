import { join, relative } from 'node:path';
import { serialize } from '@millrace/shared/document';
import { describe, expect, it } from 'vitest';
import { validateFile } from '../../src/preflight/validate-files.ts';
import { exportFiles, folderDestination, importProjects, projectsAt } from '../../src/ssis/index.ts';
import { openPackage } from '../../src/ssis/open-package.ts';
import { accessFor } from '../../src/workspace/index.ts';
import { component, dts, flowPackage, packageOf, source, task, variable } from '../dtsx/fixtures.ts';
import { Designer } from '../transforms/designer.ts';
import { conmgr, dtsx, folderWith, zipOf } from './files.ts';

/** By source: the error, or the codes of the report. */
async function imported(folder, paths, { overwrite = false } = {}) {
  const projects = await Promise.all(paths.map((path) => projectsAt(folder.path(path))));
  const entries = importProjects(projects.flat(), folderDestination(folder.path('out'), overwrite));
  return Object.fromEntries(
    entries.map(({ source, error, report }) => [
      relative(folder.path(''), source),
      error ?? report.map(({ code }) => code),
    ]),
  );
}

const sharedDatabases = (folder, path) =>
  Object.values(JSON.parse(folder.read(path)).connections).map(({ settings }) => settings.database);

describe('a project folder', () => {
  it('is mirrored without its build output, and validates where it lands', async () => {
    const folder = folderWith({
      'in/Load/Sales.conmgr': conmgr(),
      'in/Load/A.DTSX': `\ufeff${dtsx().replaceAll('\n', '\r\n')}`,
      'in/Load/old/B.dtsx': dtsx(),
      'in/Load/obj/Development/A.dtsx': dtsx(),
    });
    expect(await imported(folder, ['in'])).toEqual({
      'in/Load/A.DTSX': ['windows-login'],
      'in/Load/old/B.dtsx': ['windows-login'],
    });
    expect(folder.list('out')).toEqual(['Load/A.mill.json', 'Load/old/B.mill.json', 'millrace.json']);
    expect(await validateFile(folder.path('out/Load/old/B.mill.json'), { offline: true })).toEqual([]);
  });

  it('gives a called package the variables of its caller, and keeps a configuration file within reach', async () => {
    const call =
      '<ExecutePackageTask><UseProjectReference>True</UseProjectReference><PackageName>Child.dtsx</PackageName></ExecutePackageTask>';
    const only = (type, data) => dts('Executables', {}, task('Only', type, dts('ObjectData', {}, data)));
    const configuration = dts('Configuration', {
      ObjectName: 'Site',
      ConfigurationType: 1,
      ConfigurationString: 'site.dtsConfig',
    });
    const folder = folderWith({
      'in/site.dtsConfig': '<DTSConfiguration />',
      'in/Child.dtsx': packageOf([
        only('Microsoft.ExpressionTask', '<ExpressionTask Expression="@[User::Rows] = 1"/>'),
      ]),
      'in/Main.dtsx': packageOf(
        [
          dts('Configurations', {}, configuration),
          dts('Variables', {}, variable('Rows', 3, 0)),
          only('Microsoft.ExecutePackageTask', call),
        ],
        { EnableConfig: 'True' },
      ),
    });
    expect(await imported(folder, ['in'])).toEqual({ 'in/Child.dtsx': [], 'in/Main.dtsx': [] });
    expect(await validateFile(folder.path('out/Child.mill.json'), { offline: true })).toEqual([]);
    expect(JSON.parse(folder.read('out/Main.mill.json')).configurations).toMatchObject([
      { source: '../in/site.dtsConfig' },
    ]);
  });

  it('is a workspace of its own among several, and is never mixed with another', async () => {
    const folder = folderWith({
      'in/a/Sales.conmgr': conmgr('Initial Catalog=North;Integrated Security=SSPI'),
      'in/a/A.dtsx': dtsx(),
      'in/b/Sales.conmgr': conmgr('Initial Catalog=South;Integrated Security=SSPI'),
      'in/b/B.dtsx': dtsx(),
    });
    await imported(folder, ['in']);
    expect(['a', 'b'].flatMap((each) => sharedDatabases(folder, `out/${each}/millrace.json`))).toEqual([
      'North',
      'South',
    ]);
    expect(await imported(folder, ['in/a', 'in/b'], { overwrite: true })).toEqual({
      'in/a/A.dtsx': ['windows-login'],
      'in/b/B.dtsx': expect.stringContaining('already has another connection named Sales'),
    });
  });

  it('still imports past files that cannot be read', async () => {
    const folder = folderWith({
      'in/Bad.conmgr': '<',
      'in/cut.dtsx': dtsx().slice(0, 300),
      'in/cut.ispac': (await zipOf({ 'A.dtsx': dtsx() })).subarray(0, 200),
      'in/utf16.dtsx': Buffer.from(`\ufeff${dtsx()}`, 'utf16le'),
      'in/whole.dtsx': dtsx(),
    });
    expect(await imported(folder, ['in', 'nowhere.dtsx'])).toEqual({
      'in/Bad.conmgr': expect.any(String),
      'in/cut.dtsx': expect.any(String),
      'in/cut.ispac': expect.stringContaining('not a complete .ispac'),
      'in/utf16.dtsx': expect.stringContaining('save it as UTF-8'),
      'in/whole.dtsx': expect.arrayContaining(['missing-connection']),
      'nowhere.dtsx': 'There is no such file or folder.',
    });
    expect(folder.list('out')).toEqual(['whole.mill.json']);
  });
});

describe('nothing is overwritten', () => {
  it('by two packages that would get one name', async () => {
    const folder = folderWith({ 'a/Load.dtsx': dtsx(), 'b/LOAD.dtsx': dtsx({ sql: 'SELECT 1' }) });
    const clash = expect.stringContaining('would also become');
    expect(await imported(folder, ['a', 'b'], { overwrite: true })).toEqual({
      'a/Load.dtsx': clash,
      'b/LOAD.dtsx': clash,
    });
    expect(folder.list('out')).toEqual([]);
  });

  it('by a second import, unless it is told to, and a mended project connection stays', async () => {
    const folder = folderWith({ 'Sales.conmgr': conmgr(), 'A.dtsx': dtsx() });
    await imported(folder, ['A.dtsx']);
    const workspace = JSON.parse(folder.read('out/millrace.json'));
    Object.assign(Object.values(workspace.connections)[0].settings, {
      database: 'Mended',
      user: 'etl',
      authentication: 'sql',
    });
    folder.write('out/millrace.json', JSON.stringify(workspace));
    expect((await imported(folder, ['A.dtsx']))['A.dtsx']).not.toContain('windows-login');

    folder.write('A.dtsx', dtsx({ sql: 'SELECT 2' }));
    expect((await imported(folder, ['A.dtsx']))['A.dtsx']).toContain('A.mill.json already exists, and differs.');
    expect(folder.read('out/A.mill.json')).not.toContain('SELECT 2');
    await imported(folder, ['A.dtsx'], { overwrite: true });
    expect(folder.read('out/A.mill.json')).toContain('SELECT 2');
    expect(sharedDatabases(folder, 'out/millrace.json')).toEqual(['Mended']);
  });

  it('by an export, which mirrors its folders too', async () => {
    const folder = folderWith({
      'in/Sales.conmgr': conmgr(),
      'in/daily/A.dtsx': dtsx(),
      'in/daily/B.dtsx': dtsx(),
      'back/daily/B.dtsx': 'mine',
    });
    await imported(folder, ['in']);
    expect(await exportFiles([folder.path('out')], folder.path('back'))).toMatchObject([
      { file: folder.path('back/daily/A.dtsx') },
      { error: expect.stringContaining('already exists'), wouldOverwrite: true },
    ]);
    expect(folder.read('back/daily/B.dtsx')).toBe('mine');
    expect(await validateFile(folder.path('back/daily/A.dtsx'), { offline: true })).toEqual([]);
  });
});

it('a flow made here reaches its files, and gives its rows, once exported and imported into other folders', async () => {
  const flow = new Designer();
  const read = (path, text) => flow.discover(flow.add('flatFileSource', { connection: flow.file(path, text) }));
  const joiner = flow.combine('mergeJoin', [
    await read('a.csv', 'id,a\n2,y\n1,x\n'),
    await read('b.csv', 'id,b\n1,p\n2,q\n'),
  ]);
  flow.sheet(joiner).do('Add a key', 'id');
  flow.after(joiner, 'flatFileDestination', { connection: flow.file('joined.csv') });
  await flow.run();
  flow.write('Join.mill.json', serialize(flow.document));
  const expected = flow.read('joined.csv');
  flow.write('joined.csv', '');

  const folder = folderWith();
  const [{ notes }] = await exportFiles([flow.folder], folder.path('for/ssis'));
  expect(notes.filter((note) => note.startsWith('Added Sort'))).toHaveLength(2);
  await imported(folder, ['for/ssis']);
  const { status, stderr } = folder.millrace('run', 'out/Join.mill.json');
  expect(status, stderr).toBe(0);
  expect(flow.read('joined.csv').replace(/["\r]/g, '')).toBe(expected);
});

it('a cache goes from one data flow to the next in a run of the exported .dtsx', async () => {
  const flow = new Designer();
  const read = (path, text) => flow.discover(flow.add('flatFileSource', { connection: flow.file(path, text) }));
  const connection = flow.edit.putConnection({ name: 'Names', kind: 'cache', settings: {} });
  flow.after(await read('names.csv', 'id,name\n1,Ann\n2,Bob\n'), 'cacheTransform', { connection });
  flow.applyFix("Give it the input's columns");
  const from = flow.id;
  flow.id = flow.edit.addTask('dataFlow', { name: 'Add names' });
  flow.edit.putConstraint({ from, to: flow.id, outcome: 'success' });
  const lookup = await flow.discover(flow.after(await read('ids.csv', 'id,n\n2,5\n'), 'lookup', { connection }));
  flow.sheet(lookup).do('Add a key', 'id').set('name', { Add: true });
  flow.after(lookup, 'flatFileDestination', { connection: flow.file('named.csv') });
  flow.write('Cache.mill.json', serialize(flow.document));

  await exportFiles([flow.folder], flow.folder);
  const { status, stderr } = folderWith().millrace('run', join(flow.folder, 'Cache.dtsx'));
  expect(status, stderr).toBe(0);
  expect(flow.read('named.csv').replace(/["\r]/g, '')).toBe('id,n,name\n2,5,Bob\n');
});

it('a table is not said to have changed for what a .dtsx does not record of it', async () => {
  const flow = new Designer();
  flow.sqlite("CREATE TABLE notes (id INT NOT NULL PRIMARY KEY, body TEXT DEFAULT '')");
  const columns = { id: { dataType: 'i8' }, body: { dataType: 'nText' } };
  const load = component('Load', 'Microsoft.OLEDBDestination', {
    properties: { AccessMode: 0, OpenRowset: '[notes]' },
    connection: 'Db',
    inputs: { In: { columns: { 'Read.Out.id': {}, 'Read.Out.body': {} }, external: columns } },
  });
  flow.write('Notes.dtsx', flowPackage([source('Read', 'SELECT * FROM notes', columns), load], ['Read.Out > Load.In']));
  const messages = async () => (await validateFile(join(flow.folder, 'Notes.dtsx'), {})).map(({ message }) => message);
  expect(await messages()).toEqual([]);
  flow.sqlite('ALTER TABLE notes ADD due DATE');
  expect(await messages()).toEqual(Array(2).fill(expect.stringMatching(/stored metadata: due is new\.$/)));
});

describe('an .ispac', () => {
  it('is imported as its project, under names that stay in the output folder', async () => {
    const files = {
      'Daily%20load.dtsx': dtsx(),
      '..%2FOut.dtsx': dtsx(),
      'Sales.conmgr': conmgr(),
      '@Project.manifest': '',
    };
    const folder = folderWith({ 'P.ispac': await zipOf(files) });
    await imported(folder, ['P.ispac']);
    expect(folder.list('')).toEqual([
      'P.ispac',
      'out/Daily load.mill.json',
      'out/_._Out.mill.json',
      'out/millrace.json',
    ]);
  });

  it.each([
    ['is too large when unzipped', 1100 * 2 ** 20, 'larger than 1024 MB'],
    ['understates its size', 10, 'not a complete .ispac'],
  ])('is refused if it %s', async (_, size, message) => {
    const zip = await zipOf({ 'A.dtsx': dtsx() });
    zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
    expect(await imported(folderWith({ 'P.ispac': zip }), ['P.ispac'])).toEqual({
      'P.ispac': expect.stringContaining(message),
    });
  });
});

describe('a password in clear text', () => {
  const login = 'Initial Catalog=Shop;User ID=etl;Password=hunter2;';

  it('reaches no file and no output of the command', () => {
    const folder = folderWith({
      'in/Own.dtsx': dtsx({ own: login }),
      'in/p/Sales.conmgr': conmgr(login),
      'in/p/A.dtsx': dtsx(),
    });
    const { status, stdout, stderr } = folder.millrace('import', 'in', '--out', 'out', '--json');
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout).packages).toMatchObject([
      { source: 'in/Own.dtsx', file: 'out/Own.mill.json', dataFlows: [], report: [{ code: 'missing-password' }] },
      { source: 'in/p/A.dtsx', file: 'out/p/A.mill.json', report: [{ code: 'missing-password' }] },
    ]);
    expect([stdout, stderr, ...folder.list('out').map((file) => folder.read(`out/${file}`))].join()).not.toContain(
      'hunter2',
    );
  });

  it('is used by a run of the .dtsx itself, and not for a server that --connection names', async () => {
    const file = folderWith({ 'A.dtsx': dtsx({ own: login }) }).path('A.dtsx');
    const passwordOf = async (overrides) => {
      const { document, scope } = await openPackage(file, overrides);
      return accessFor(scope).secretOf(Object.values(document.connections)[0]);
    };
    expect(await passwordOf({})).toBe('hunter2');
    expect(await passwordOf({ Sales: 'Server=127.0.0.1;User ID=etl' })).toBeUndefined();
  });
});

it.skipIf(process.platform === 'win32')('a Windows path never becomes the name of a file', () => {
  const root = folderWith().path('');
  const resolved = (path) => accessFor({ root }).resolvePath({}, path);
  expect(resolved('out\\x.csv')).toBe(join(root, 'out/x.csv'));
  for (const path of ['C:\\out\\x.csv', '\\\\files\\out\\x.csv'])
    expect(() => resolved(path)).toThrow('is a Windows path');
});

it.each(['A.mill.json', 'A.dtsx'])(
  'an export leaves the naming of a damaged %s to whoever shows the error',
  async (name) => {
    const folder = folderWith({ [name]: '{ cut off' });
    const [{ source, error }] = await exportFiles([folder.path(name)], folder.path('out'));
    expect(source).toBe(folder.path(name));
    expect(error).toMatch(/^The file is not/);
  },
);

it('the commands exit with 1 for a bad file, and with 2 for a wrong call', () => {
  const folder = folderWith({ 'A.dtsx': 'no XML' });
  expect(folder.millrace('import', 'A.dtsx', '--out', 'out')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^A\.dtsx: /),
  });
  expect(folder.millrace('export', 'A.mill.json').status).toBe(2);
});
