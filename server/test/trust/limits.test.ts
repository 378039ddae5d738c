import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { fileRoutes, packageRoutes, uploadPath } from '@millrace/shared/api';
import { emptyWorkspace, newPackage } from '@millrace/shared/document';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Runner } from '../../src/jobs/runner.ts';
import { serveSample, token } from '../serve.ts';
import { zipOf } from '../ssis/files.ts';

let server: Awaited<ReturnType<typeof serveSample>>;
beforeAll(async () => {
  server = await serveSample();
});
afterAll(() => server.close());

test.each([
  ['/package', 'application/json', 256],
  [uploadPath, 'multipart/form-data; boundary=b', 2048],
])('%s refuses too large a body before it is sent', async (path, type, megabytes) => {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': type,
    'content-length': (megabytes + 1) * 2 ** 20,
  };
  const sending = request(`${server.origin}/api${path}`, { method: 'POST', headers });
  sending.flushHeaders();
  const [response] = await once(sending, 'response');
  expect(response.statusCode).toBe(413);
  expect((await response.toArray()).join('')).toContain(`${megabytes} MB at most`);
  sending.destroy();
});

test('JSON that is nested too deeply is refused, in a request and in a file', async () => {
  const deep = `{"formatVersion": 1, "foreign": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  const response = await fetch(`${server.origin}/api/package`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: `{"file": "Deep.mill.json", "document": ${deep}}`,
  });
  expect([response.status, (await response.json()).error]).toEqual([
    400,
    expect.stringContaining('more than 500 deep'),
  ]);
  writeFileSync(join(server.root, 'Deep.mill.json'), deep);
  const { body } = await server.call(packageRoutes.open, { file: 'Deep.mill.json' });
  expect(body.fault.message).toContain('more than 500 deep');
});

test('containers go 100 deep, and no deeper', async () => {
  const create = (depth) => {
    const task = (level) => ({ kind: 'sequence', name: `s${level}`, parent: level > 0 ? `s${level - 1}` : undefined });
    const tasks = Object.fromEntries(Array.from({ length: depth + 1 }, (_, level) => [`s${level}`, task(level)]));
    return server.call(packageRoutes.create, { file: `${depth}.mill.json`, document: { ...newPackage(), tasks } });
  };
  expect((await create(100)).status).toBe(200);
  expect((await create(101)).body.error).toContain('100');
});

test.each([
  ['is too large', 1025 * 2 ** 20, 'larger than 1024 MB'],
  ['understates its size', 10, 'not a complete .xlsx'],
])('a workbook is refused if a part of it %s when unzipped', async (_, size, words) => {
  const parts = ['_rels/.rels', 'xl/workbook.xml', 'xl/_rels/workbook.xml.rels'];
  const zip = await zipOf(Object.fromEntries(parts.map((part) => [part, `<a>${' '.repeat(1000)}</a>`])));
  for (const { index } of zip.toString('latin1').matchAll('PK\x01\x02')) zip.writeUInt32LE(size, index + 24);
  writeFileSync(join(server.root, 'big.xlsx'), zip);
  const connection = { name: 'Big', kind: 'file', settings: { path: 'big.xlsx' } };
  const subject = { kind: 'file', format: 'excel', layout: {} };
  expect((await server.call(fileRoutes.preview, { question: { connection, subject } })).body.error).toContain(words);
});

test('runs and previews past the limit are refused at once, and a place is free again afterwards', async () => {
  const runner = new Runner(server.root, { runs: 1, previews: 1 });
  onTestFinished(() => runner.close());
  const open = { document: newPackage(), workspace: emptyWorkspace, scope: { root: server.root } };
  const job = { ...open, kind: 'preview', file: 'a.mill.json', componentId: 'none', output: 'Output', rows: 1 };
  const preview = () => runner.preview(job, new AbortController().signal).catch(({ message }) => message);

  const [{ id }, first] = [runner.start('a.mill.json', open), preview()];
  expect(() => runner.start('b.mill.json', open)).toThrow('runs at most 1 packages at once');
  expect(await preview()).toContain('at most 1 previews at once');

  expect(await first).toContain('no such component');
  expect(await preview()).toContain('no such component');
  await expect.poll(async () => (await runner.get(id)).status, { timeout: 50_000 }).not.toBe('running');
  expect(runner.start('b.mill.json', open).status).toBe('running');
});
