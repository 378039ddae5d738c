import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileSubject } from '@millrace/shared/components/files';
import { dt } from '@millrace/shared/types';
import express from 'express';
import { expect, onTestFinished, test } from 'vitest';
import { answerErrors } from '../../src/api/errors.ts';
import { fileRouter } from '../../src/api/files.ts';
import { Workspace } from '../../src/workspace/index.ts';
import { RunnableFlow } from '../run-flow.ts';

/** Serves the folder `workspace` within a flow's, with an upload limit of one megabyte. */
async function serve(files = {}) {
  const flow = new RunnableFlow();
  for (const [path, text] of Object.entries({ 'millrace.json': '{}', ...files })) flow.write(`workspace/${path}`, text);
  const router = fileRouter(new Workspace(join(flow.folder, 'workspace')), 1);
  const server = express().use(express.json(), router, answerErrors).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const call = (path, init = {}) => fetch(`http://127.0.0.1:${server.address().port}${path}`, init);
  return {
    flow,
    call,
    async upload(name, text) {
      const body = new FormData();
      body.set('file', new Blob([text]), name);
      return (await call('/file/upload', { method: 'POST', body })).json();
    },
    async preview(path, subject) {
      const body = JSON.stringify({
        question: { connection: { name: 'In', kind: 'file', settings: { path } }, subject },
      });
      return (
        await call('/file/preview', { method: 'POST', body, headers: { 'content-type': 'application/json' } })
      ).json();
    },
  };
}

test('lists data files, without packages and hidden files', async () => {
  const { call } = await serve({ 'data/a.csv': 'abc', 'load.mill.json': '{}', '.env': 'x' });
  expect(await (await call('/files')).json()).toEqual({ files: [{ path: 'data/a.csv', bytes: 3 }] });
});

test('an upload keeps its name, says what reads it, and never replaces a file', async () => {
  const { flow, upload } = await serve();
  expect(await upload('Zoë.CSV', 'one')).toEqual({ path: 'uploads/Zoë.CSV', componentKind: 'flatFileSource' });
  expect(await upload('Zoë.CSV', 'two')).toMatchObject({ path: 'uploads/Zoë 2.CSV' });
  expect(await upload('.a*b.bin', 'three')).toEqual({ path: 'uploads/_a_b.bin' });
  expect(flow.read('workspace/uploads/Zoë.CSV')).toBe('one');
});

test('an upload over the limit is refused, and leaves nothing', async () => {
  const { flow, upload } = await serve();
  expect((await upload('big.csv', 'x'.repeat(2 ** 20 + 1))).error).toMatch(/1 MB at most/);
  expect(readdirSync(join(flow.folder, 'workspace'))).toEqual(['millrace.json']);
});

test('a download is an attachment, and only of a visible file in the workspace', async () => {
  const { flow, call } = await serve({ 'out/50% off.html': '<b>x</b>', '.env': 'x' });
  flow.write('outside.csv', 'x');
  const download = (path) => call(`/file/download?${new URLSearchParams({ path })}`);
  const response = await download('out/50% off.html');
  expect([response.headers.get('content-disposition'), await response.text()]).toEqual([
    'attachment; filename="50% off.html"',
    '<b>x</b>',
  ]);
  const refusals = await Promise.all(['../outside.csv', '.env', 'out', 'none.csv'].map(download));
  expect(refusals.map(({ status }) => status)).toEqual([403, 404, 404, 404]);
});

test('a preview suggests a layout, follows a given one, and goes on past bad rows', async () => {
  const { preview } = await serve({ 'in.csv': 'id;price\n1;2,5\nx;3\n4\n' });
  const suggested = await preview('in.csv', fileSubject('flatFile', {}, []));
  expect(suggested.description.properties).toMatchObject({ delimiter: ';', header: true, skipRows: 0 });

  const snapshot = [{ id: 'id', name: 'id', type: dt('DT_I4'), typeIsAssumed: true }];
  const { rows, problems } = await preview(
    'in.csv',
    fileSubject('flatFile', suggested.description.properties, snapshot),
  );
  expect(rows).toEqual([
    ['1', '2.5'],
    ['x', '3.0'],
    ['4', null],
  ]);
  expect(problems).toEqual([
    { row: 1, message: expect.stringMatching(/line 3: id is "x"/) },
    { row: 2, message: expect.stringMatching(/line 4: The row has 1 value/) },
  ]);
});

test('a pattern cannot reach outside the workspace', async () => {
  const { flow, preview } = await serve({ 'data/a.txt': 'x' });
  flow.write('outside.csv', 'id\n1\n');
  for (const path of ['../*.csv', '*/../../*.csv']) {
    expect((await preview(path, fileSubject('flatFile', {}, []))).error).toMatch(/outside the folders|No file matches/);
  }
});
