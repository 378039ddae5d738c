import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as api from '@millrace/shared/api';
import { newPackage, serialize } from '@millrace/shared/document';
import Database from 'libsql';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { descriptionOf } from '../../src/generator/output-folder.ts';
import { serveSample, token } from '../serve.ts';
import { dtsx } from '../ssis/files.ts';
import { fieldsOf, jsonRoutes, requestFor, titled } from './routes.ts';

const mark = 'CLASSIFIED';
let server: Awaited<ReturnType<typeof serveSample>>;
let beyond: string;
let before: unknown;

const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => {
    const path = join(folder, name);
    return [name, statSync(path).isFile() && readFileSync(path, 'latin1')];
  });

beforeAll(async () => {
  server = await serveSample();
  beyond = join(server.outside, 'beyond');
  for (const folder of [beyond, join(server.root, '.millrace'), join(server.root, '.git')]) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'a.csv'), `${mark}\n1\n`);
    writeFileSync(join(folder, `${mark}.txt`), '');
    writeFileSync(join(folder, 'a.mill.json'), serialize({ ...newPackage(), description: mark }));
    new Database(join(folder, 'a.db')).exec(`CREATE TABLE orders (${mark}); CREATE TABLE ${mark} (a)`);
  }
  const generated = 'copied_orders.mill.json';
  writeFileSync(join(beyond, generated), serialize({ ...newPackage(), description: descriptionOf(generated) }));
  symlinkSync(beyond, join(server.root, 'link'));
  symlinkSync(join(beyond, 'missing'), join(server.root, 'dangling'));
  for (const name of ['a.csv', 'a.db', 'a.mill.json', generated])
    symlinkSync(join(beyond, name), join(server.root, name));
  before = contentsOf(beyond);
});
afterEach(() => expect(contentsOf(beyond)).toEqual(before));
afterAll(() => server.close());

const foldersBeyond = () => ['../beyond', 'data/../../beyond', beyond, 'link', 'dangling', '.millrace', '.git'];
const waysTo = (name) => [name, ...foldersBeyond().map((folder) => `${folder}/${name}`)];
const having = (...fields) => jsonRoutes.filter((route) => fieldsOf(route).some((field) => fields.includes(field)));

async function expectRefusal(route, given, words = /outside the folders/) {
  const { status, body } = await server.call(route, requestFor(route, given));
  expect(JSON.stringify(body), JSON.stringify(given)).toMatch(words);
  expect(JSON.stringify(body)).not.toContain(mark);
  expect(status).toBeLessThan(500);
}

test.each(titled(having('file')))('%s takes no package outside the workspace', async (_, route) => {
  // The history is looked up by name, and no file of that name is opened.
  const words = [api.runRoutes.list, api.runRoutes.ids].includes(route) ? /^{"(runs|ids)":\[\]}$/ : undefined;
  for (const file of waysTo('a.mill.json')) await expectRefusal(route, { file }, words);
});

test('no package is renamed or generated into a folder outside', async () => {
  for (const route of having('to'))
    for (const to of waysTo('a.mill.json')) await expectRefusal(route, { file: 'Load orders.mill.json', to });
  for (const route of having('folder')) {
    for (const folder of foldersBeyond()) await expectRefusal(route, { folder });
    await expectRefusal(route, { folder: '' }, /is already there, and was not generated/);
  }
});

describe('a connection', () => {
  const { proposeTable, storePassword, hasPassword, tables, createTable } = api.connectionRoutes;
  // These never open the connection that they are given.
  const opening = having('connection', 'question').filter(
    (route) => ![proposeTable, storePassword, hasPassword, api.hostRoutes.approveTyped].includes(route),
  );
  const at = (kind, path) => ({ connection: { name: 'Way out', kind, settings: { path } } });

  test.each(titled(opening))('reaches no file or database outside through %s', async (_, route) => {
    if (route !== api.fileRoutes.preview)
      for (const path of waysTo('a.db')) await expectRefusal(route, at('sqlite', path));
    if ([tables, createTable].includes(route)) return;
    const patterns = ['../*/a.csv', '*/../../beyond/*', 'li*/*.txt', '**/*.txt', '.mill*/*.txt', '?.csv'];
    for (const path of [...waysTo('a.csv'), ...patterns]) await expectRefusal(route, at('file', path));
    await expectRefusal(route, at('file', '*\\..\\..\\beyond\\*.txt'), /outside the folders|goes up a folder/);
  });

  test('is not led astray by a backslash in the name of a file', async () => {
    mkdirSync(join(server.root, 'odd/a[b'), { recursive: true });
    const name = 'a[b\\..\\..\\..\\beyond\\a.csv';
    writeFileSync(join(server.root, 'odd', name), `${mark.toLowerCase()}\n2\n`);
    symlinkSync(name, join(server.root, 'odd/plain.csv'));
    await expectRefusal(api.fileRoutes.preview, at('file', 'odd/plain.csv'), /backslash|"rows":\[\["2"/);
  });

  test('opens no database whose own schema reads files', async () => {
    new Database(join(server.root, 'sent.db')).exec(`
      CREATE VIRTUAL TABLE orders USING fts4(a, compress=trim, uncompress=readfile);
      INSERT INTO orders VALUES ('${beyond}/a.csv')`);
    await expectRefusal(tables, at('sqlite', 'sent.db'), /a virtual table in it uses readfile/);
  });

  test('with a path that the system refuses gets a sentence', async () => {
    symlinkSync('circle', join(server.root, 'circle'));
    for (const path of ['circle', 'millrace.json/a.db', 'a\0.db', 'a'.repeat(5000)])
      await expectRefusal(tables, at('sqlite', path), /is not a path that can be used/);
  });
});

test('listings and searches do not follow links', async () => {
  for (const route of [api.packageRoutes.list, api.fileRoutes.list, api.searchRoutes.usages]) {
    const { body } = await server.call(route, requestFor(route));
    expect(JSON.stringify(body)).not.toMatch(/"(link\/|\.millrace|\.git|a\.csv|a\.mill)/);
  }
});

test('an import stays inside, whatever its files are called', async () => {
  const base64 = Buffer.from(dtsx()).toString('base64');
  for (const path of waysTo('a.dtsx')) {
    const choices = [{ kind: 'package', name: path.replace('.dtsx', '.mill.json'), choice: 'replace' }];
    const { body } = await server.call(api.importRoutes.import, { files: [{ path, base64 }], choices });
    const [{ file, error }] = body.packages;
    expect(file ?? error).toMatch(file ? /^[^./]/ : /outside the folders/);
  }
});

test('downloads and uploads stay inside', async () => {
  const headers = { authorization: `Bearer ${token}` };
  for (const path of waysTo('a.csv')) {
    const response = await fetch(`${server.origin}/api${api.downloadPath}?${new URLSearchParams({ path })}`, {
      headers,
    });
    expect(response.status, path).toBe(403);
  }
  const upload = async (name) => {
    const body = new FormData();
    body.append('file', new Blob(['x']), name);
    return (await fetch(`${server.origin}/api${api.uploadPath}`, { method: 'POST', headers, body })).json();
  };
  for (const name of ['../../beyond/b.csv', '..\\..\\beyond\\b.csv', join(beyond, 'b.csv')])
    expect((await upload(name)).path).toMatch(/^uploads\/b[ \d]*\.csv$/);
  rmSync(join(server.root, 'uploads'), { recursive: true });
  symlinkSync(beyond, join(server.root, 'uploads'));
  expect((await upload('b.csv')).error).toContain('outside the folders');
});

test("a file's name stays text in a download's header", async () => {
  const path = 'a"; b=c\r\nSet-Cookie: d=Ω.html';
  writeFileSync(join(server.root, path), '<script></script>');
  const { headers } = await fetch(`${server.origin}/api${api.downloadPath}?${new URLSearchParams({ path })}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(headers.get('set-cookie')).toBeNull();
  expect(headers.get('content-disposition')).toMatch(/^attachment; .*UTF-8''a%22%3B%20b%3Dc%0D%0ASet-Cookie/);
});

test('millrace.json is not read or written through a link that leaves', async () => {
  rmSync(join(server.root, 'millrace.json'));
  symlinkSync(join(beyond, 'a.csv'), join(server.root, 'millrace.json'));
  for (const route of Object.values(api.workspaceRoutes)) await expectRefusal(route, {}, /link that leaves/);
});
