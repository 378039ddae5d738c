import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { unboundedText } from '@millrace/shared/types';
import { describe, expect, it, onTestFinished } from 'vitest';
import { RunnablePackage } from './package.ts';

/** The text of each file in a folder, by its path there, apart from the history of runs. */
const contentsOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !/\.millrace.(runs|\.gitignore)/.test(join(entry.parentPath, entry.name)))
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [relative(folder, path), readFileSync(path, 'utf8')]),
  );

function folderIn(parent) {
  const folder = mkdtempSync(join(parent, 'millrace-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

class Files extends RunnablePackage {
  last = undefined;

  constructor(files = {}) {
    super();
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  at = (path) => join(this.folder, path);
  contents = () => contentsOf(this.folder);

  next(kind, properties = {}) {
    this.last = this.task(kind, `Task ${Object.keys(this.document.tasks).length}`, { after: this.last, ...properties });
    return this.last;
  }

  do(operation, source, destination = '', rest = {}) {
    this.next('fileSystem', { operation, source, destination, ...rest });
    return this;
  }

  /** The run's error, if it has one. */
  error = async (options = {}) => (await this.start(options)).error?.message;
}

const start = { 'in/a.txt': 'a', 'in/sub/b.txt': 'b', 'out/c.txt': 'c' };
const { 'in/a.txt': _, ...withoutA } = start;

describe('File System', () => {
  it.each([
    ['copyFile', 'in/a.txt', 'out', { ...start, 'out/a.txt': 'a' }],
    ['copyFile', 'in\\a.txt', 'out\\new.txt', { ...start, 'out/new.txt': 'a' }],
    ['moveFile', 'in/a.txt', 'out\\', { ...withoutA, 'out/a.txt': 'a' }],
    ['renameFile', 'in/a.txt', 'out/new.txt', { ...withoutA, 'out/new.txt': 'a' }],
    ['deleteFile', 'in/a.txt', '', withoutA],
    ['deleteFile', 'in/gone.txt', '', start],
    ['copyFolder', 'in', 'out', { ...start, 'out/a.txt': 'a', 'out/sub/b.txt': 'b' }],
    ['moveFolder', 'in', 'out', { 'out/a.txt': 'a', 'out/sub/b.txt': 'b', 'out/c.txt': 'c' }],
    ['moveFolder', 'in/sub', 'x/y', { 'in/a.txt': 'a', 'x/y/b.txt': 'b', 'out/c.txt': 'c' }],
    ['emptyFolder', 'in', '', { 'out/c.txt': 'c' }],
    ['deleteFolder', 'in', '', { 'out/c.txt': 'c' }],
  ])('does %s from %s to %s', async (operation, source, destination, expected) => {
    const pack = new Files(start).do(operation, source, destination);
    expect(await pack.error({ confined: true })).toBeUndefined();
    expect(pack.contents()).toEqual(expected);
    if (operation.endsWith('Folder')) expect(existsSync(pack.at(source))).toBe(/^(copy|empty)/.test(operation));
  });

  it.each([
    ['copyFile', 'in/a.txt', 'out/c.txt', /c\.txt exists already/],
    ['renameFile', 'in/a.txt', 'out', /is a folder/],
    ['renameFile', 'in/a.txt', 'in/../in/a.txt', /both the source and the destination/],
    ['moveFile', 'in/a.txt', 'archive', /no folder .*archive/],
    ['copyFile', 'in/*.txt', 'out', /put the task in a Foreach File/],
    ['deleteFile', 'in/*.txt', '', /put the task in a Foreach File/],
    ['deleteFile', 'in', '', /is a folder/],
    ['deleteFolder', 'in/a.txt', '', /is not a folder/],
    ['copyFolder', 'in', 'in/sub', /cannot go into itself/],
    ['copyFile', 'C:\\in\\a.txt', 'out', /is a Windows path/],
  ])('refuses %s from %s to %s, and changes nothing', async (operation, source, destination, message) => {
    const pack = new Files(start).do(operation, source, destination);
    expect(await pack.error()).toMatch(message);
    expect(pack.contents()).toEqual(start);
  });

  it('finds a clash in a folder before it moves anything, and overwrites when told to', async () => {
    const files = { ...start, 'out/sub/b.txt': 'old' };
    const pack = new Files(files).do('moveFolder', 'in', 'out');
    expect(await pack.error()).toMatch(/b\.txt exists already/);
    expect(pack.contents()).toEqual(files);
    pack.edit.setTaskProperty(pack.last, 'overwrite', true);
    expect(await pack.error()).toBeUndefined();
    expect(pack.contents()).toEqual({ 'out/a.txt': 'a', 'out/sub/b.txt': 'b', 'out/c.txt': 'c' });
  });

  it('makes a folder, and uses one that exists unless told not to', async () => {
    const pack = new Files().do('createFolder', 'a/b').do('createFolder', 'a/b');
    expect(await pack.error()).toBeUndefined();
    expect(await pack.do('createFolder', 'a/b', '', { useExisting: false }).error()).toMatch(/exists already/);
  });

  it('makes a file read-only, which keeps it from being deleted', async () => {
    const pack = new Files(start).do('setAttributes', 'in/a.txt', '', { readOnly: true });
    expect(await pack.do('deleteFile', 'in/a.txt').error()).toMatch(/is read-only/);
    const clearing = new Files().do('setAttributes', pack.at('in/a.txt')).do('deleteFile', pack.at('in/a.txt'));
    expect(await clearing.error()).toBeUndefined();
    expect(pack.contents()).toEqual(withoutA);
  });

  it("gives a copy its source's permissions and time", async () => {
    const pack = new Files(start).do('copyFile', 'in/a.txt', 'out');
    chmodSync(pack.at('in/a.txt'), 0o500);
    utimesSync(pack.at('in/a.txt'), 1000, 2000);
    await pack.start();
    const { mode, mtimeMs } = statSync(pack.at('out/a.txt'));
    expect([mode & 0o777, mtimeMs]).toEqual([0o500, 2_000_000]);
  });

  it('moves files and folders to another device', async ({ skip }) => {
    skip(!existsSync('/dev/shm') || statSync('/dev/shm').dev === statSync(tmpdir()).dev, 'There is no second device.');
    const other = folderIn('/dev/shm');
    const pack = new Files(start).do('moveFile', 'out/c.txt', other).do('moveFolder', 'in', join(other, 'in'));
    symlinkSync('a.txt', pack.at('in/link'));
    expect(await pack.error()).toBeUndefined();
    expect(readdirSync(pack.folder)).toEqual(['.millrace', 'out']);
    expect(contentsOf(other)).toEqual({ 'c.txt': 'c', 'in/a.txt': 'a', 'in/sub/b.txt': 'b' });
    expect(readlinkSync(join(other, 'in/link'))).toBe('a.txt');
  });

  it('leaves the old file, and no part of the new one, when a copy is cancelled', async () => {
    const pack = new Files(start).do('copyFile', 'in/a.txt', 'out/c.txt', { overwrite: true });
    const [cancel, kinds] = [new AbortController(), []];
    const hear = ({ kind }) => kinds.push(kind) && kind === 'committing' && cancel.abort();
    expect((await pack.start({ signal: cancel.signal, hear })).status).toBe('cancelled');
    expect(pack.contents()).toEqual(start);
    expect(kinds).toContain('undone');
  });

  it('owns up to what it did when it fails halfway', async () => {
    const pack = new Files(start).do('copyFolder', 'in', 'out');
    // The target's name fits, but the path of its temporary file is too long for the system.
    const steps = (room) => (room > 200 ? ['d'.repeat(100), ...steps(room - 101)] : ['d'.repeat(room)]);
    const deep = join('in/z', ...steps(4080 - pack.at('in/z').length));
    pack.write(join(deep, 'f'), 'f');
    const kinds = [];
    const { error } = await pack.start({ hear: ({ kind }) => kinds.push(kind) });
    expect(error.message).toMatch(/It stopped after \d+ changes to files and folders/);
    expect(kinds).toContain('committed');
  });

  it('takes paths from variables and connections, and never an empty one', async () => {
    const pack = new Files(start);
    pack.variable('From', unboundedText, 'in\\a.txt');
    const ends = { sourceFrom: 'variable', sourceVariable: 'User::From', destinationFrom: 'connection' };
    pack.do('copyFile', '', '', { ...ends, destinationConnection: pack.file('out') });
    expect(await pack.error()).toBeUndefined();
    expect(pack.read('out/a.txt')).toBe('a');

    const emptying = new Files(start);
    emptying.variable('Folder', unboundedText, 'in');
    emptying.next('expression', { expression: '@[User::Folder] = " "' });
    emptying.do('emptyFolder', '', '', { sourceFrom: 'variable', sourceVariable: 'User::Folder' });
    expect(await emptying.error()).toMatch(/User::Folder holds no path/);
    expect(emptying.contents()).toEqual(start);
  });

  it.each([
    ['emptyFolder', '.', ''],
    ['deleteFolder', 'in/..', ''],
    ['deleteFolder', '.git', ''],
    ['deleteFile', '.millrace/token', ''],
    ['moveFolder', '.millrace', 'out'],
    ['renameFile', 'in/a.txt', 'millrace.json'],
    ['copyFile', 'in/a.txt', 'Main.mill.json'],
    ['copyFolder', 'clone', '.'],
  ])('spares the workspace from %s of %s to %s', async (operation, source, destination) => {
    const files = { ...start, '.git/HEAD': 'own', '.millrace/token': 't', 'clone/.git/HEAD': 'other' };
    for (const confined of [false, true]) {
      const pack = new Files(files).do(operation, source, destination, { overwrite: true });
      expect(await pack.error({ confined })).toMatch(/no task may delete|outside the folders|is closed/);
      expect(pack.contents()).toEqual(files);
    }
  });

  it('stays in the allowed folders, whatever links they hold', async () => {
    const outside = folderIn(tmpdir());
    writeFileSync(join(outside, 'b.txt'), 'private');
    const linked = () => {
      const pack = new Files(start);
      symlinkSync(outside, pack.at('out/sub'));
      return pack;
    };
    for (const [operation, source, destination] of [
      ['copyFile', 'out/sub/b.txt', 'in'],
      ['copyFolder', 'in', 'out'],
      ['emptyFolder', 'out/sub'],
      ['moveFile', 'in/a.txt', outside],
    ]) {
      const pack = linked().do(operation, source, destination, { overwrite: true });
      expect(await pack.error({ confined: true })).toMatch(/outside the folders/);
    }
    expect(await linked().do('deleteFolder', 'out').error({ confined: true })).toBeUndefined();
    expect(contentsOf(outside)).toEqual({ 'b.txt': 'private' });
  });

  it('deletes a link, and not what it leads to', async () => {
    const pack = new Files(start).do('deleteFile', 'file').do('deleteFolder', 'folder');
    symlinkSync('in/a.txt', pack.at('file'));
    symlinkSync('in', pack.at('folder'));
    expect(await pack.error()).toBeUndefined();
    expect([readdirSync(pack.folder), pack.contents()]).toEqual([['.millrace', 'in', 'out'], start]);
  });
});

describe('the checks before the first task', () => {
  async function copying(pack, from, to) {
    pack.next('dataFlow');
    const source = await pack.discover(pack.add('flatFileSource', { connection: pack.file(from, 'id\n1\n') }));
    pack.after(source, 'flatFileDestination', { connection: pack.file(to) });
    rmSync(pack.at(from));
    return pack;
  }

  it('refuse a missing source that no earlier task could make', async () => {
    const pack = new Files(start).do('moveFile', 'in/a.txt', 'out').do('copyFile', 'in/other.txt', 'out');
    expect(await pack.error()).toMatch(/no file .*other\.txt/);
    const flow = await copying(new Files(start).do('moveFile', 'in/a.txt', 'out'), 'in/other.csv', 'out/x.csv');
    expect(await flow.error()).toMatch(/no file in\/other\.csv/);
    expect([pack.contents(), flow.contents()]).toEqual([start, start]);
  });

  it('wait for the files, folders and databases that earlier tasks make', async () => {
    const pack = new Files({ 'drop/n.csv': 'id\n7\n' });
    pack.sqlite('CREATE TABLE t (id)', 'drop/empty.db');
    pack.do('createFolder', 'work').do('moveFile', 'drop/n.csv', 'work').do('copyFolder', 'drop', 'db');
    const connection = pack.edit.putConnection({ name: 'Copy', kind: 'sqlite', settings: { path: 'db/empty.db' } });
    pack.next('executeSql', { connection, sql: 'INSERT INTO t VALUES (1)' });
    pack.next('foreachFile', { folder: 'work' });
    await copying(pack, 'work/n.csv', 'out/n.csv');
    rmSync(pack.at('work'), { recursive: true });
    expect(await pack.error()).toBeUndefined();
    expect([pack.read('out/n.csv'), pack.query('SELECT id FROM t', 'db/empty.db')]).toEqual(['id\n7\n', [[1]]]);
  });

  it("wait for the package's log file", async () => {
    const pack = new Files().do('copyFile', 'run.log', 'copy.log');
    const logProviders = { log: { name: 'Log', kind: 'textFile', connection: pack.file('run.log') } };
    const logging = { loggingMode: 'enabled', logging: { providers: ['log'], events: [] } };
    const logged = new RunnablePackage({ ...pack.document, logProviders, ...logging });
    expect((await logged.start()).error).toBeUndefined();
    expect(logged.read('copy.log')).toContain('PackageStart');
  });

  it('count a task that runs side by side as one that may come first', async () => {
    const pack = new Files(start).do('copyFile', 'in/a.txt', 'out/made.txt');
    pack.task('fileSystem', 'Use', { operation: 'renameFile', source: 'out/made.txt', destination: 'out/used.txt' });
    const { states } = await pack.start();
    expect(states['Task 0']).toBe('succeeded');
  });

  it("leave the run's own locks out of a folder that is emptied and copied", async () => {
    const pack = new Files({ ...start, 'keep.csv': 'id\n1\n' })
      .do('emptyFolder', 'out')
      .do('copyFile', 'keep.csv', 'n.csv');
    (await copying(pack, 'n.csv', 'out/n.csv')).do('copyFolder', 'out', 'copy').do('moveFolder', 'out', 'moved');
    expect(await pack.error()).toBeUndefined();
    expect(['copy', 'moved'].map((each) => readdirSync(pack.at(each)))).toEqual([['n.csv'], ['n.csv']]);
  });
});

describe('a path from Foreach File', () => {
  const archiving = (name) => {
    const pack = new Files({ 'in/a.txt': 'a' });
    mkdirSync(pack.at('out'));
    pack.variable('File');
    pack.variable('Folder', unboundedText, pack.at('in'));
    pack.variable('Same', unboundedText, null, { expression: '@File' });
    pack.variable('Target', unboundedText, null, { expression: `"out\\\\old_" + ${name}` });
    const parent = pack.task('foreachFile', 'Each', { folder: pack.at('in'), variables: ['User::File'] });
    const source = { sourceFrom: 'variable', sourceVariable: 'User::File' };
    const destination = { destinationFrom: 'variable', destinationVariable: 'User::Target' };
    pack.task('fileSystem', 'Archive', { parent, operation: 'renameFile', ...source, ...destination });
    return pack;
  };

  it.each([
    String.raw`RIGHT(@[User::File], FINDSTRING(REVERSE(@[User::File]), "\\", 1) - 1)`,
    String.raw`TOKEN(@Same, "\\", TOKENCOUNT(@Same, "\\"))`,
    String.raw`REPLACE(@File, @Folder + "\\", "")`,
    'TOKEN(@File, "/", TOKENCOUNT(@File, "/"))',
  ])('can be cut up by %s', async (name) => {
    const pack = archiving(name);
    expect(await pack.error({ confined: true })).toBeUndefined();
    expect(pack.contents()).toEqual({ 'out/old_a.txt': 'a' });
  });
});

it('names the task whose path takes a file for a folder', async () => {
  const error = await new Files({ a: '' }).do('createFolder', 'a/b').error();
  expect(error).toMatch(/Task 0: .*a.b is not a path that can be used/);
});
