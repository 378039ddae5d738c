import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import * as api from '@millrace/shared/api';
import { newPackage } from '@millrace/shared/document';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { serveSample, token } from './serve.ts';

let server: Awaited<ReturnType<typeof serveSample>>;
beforeAll(async () => {
  server = await serveSample();
});
afterAll(() => server.close());

async function statusWith(headers) {
  const [response] = await once(
    get(`${server.origin}/api/packages`, { headers: { authorization: `Bearer ${token}`, ...headers } }),
    'response',
  );
  response.resume();
  return response.statusCode;
}

describe('the token', () => {
  const routes = [
    ...Object.entries(api).flatMap(([name, group]) => (name.endsWith('Routes') ? Object.values(group) : [])),
    { method: 'POST', path: api.uploadPath },
    { method: 'GET', path: api.downloadPath },
  ];

  test.each(routes.map(({ method, path }) => [method, path]))('is needed for %s %s', async (method, path) => {
    for (const headers of [{}, { authorization: 'Bearer wrong' }]) {
      expect((await fetch(`${server.origin}/api${path}`, { method, headers })).status).toBe(401);
    }
  });

  test('is not needed for the health check', async () => {
    expect((await fetch(`${server.origin}/api/health`)).status).toBe(200);
  });

  test('moves from the start URL into a cookie that scripts cannot read', async () => {
    const response = await fetch(`${server.origin}/?token=${token}&package=a`, { redirect: 'manual' });
    const cookie = response.headers.get('set-cookie');
    expect(response.headers.get('location')).toBe('/?package=a');
    expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
    expect((await fetch(`${server.origin}/api/packages`, { headers: { cookie: cookie.split(';')[0] } })).status).toBe(
      200,
    );
  });
});

test('a foreign Host or Origin is refused, even with the token', async () => {
  expect(await statusWith({ origin: server.origin })).toBe(200);
  expect(await statusWith({ host: 'other.example' })).toBe(403);
  expect(await statusWith({ origin: 'http://other.example' })).toBe(403);
  expect(await statusWith({ origin: 'http://127.0.0.1:1' })).toBe(403);
});

describe('paths', () => {
  beforeAll(() => {
    writeFileSync(join(server.outside, 'private.csv'), 'a\n1\n');
    symlinkSync(server.outside, join(server.root, 'link'));
    symlinkSync(join(server.outside, 'new.mill.json'), join(server.root, 'dangling.mill.json'));
  });

  test.each(['../a.mill.json', 'link/a.mill.json', 'dangling.mill.json', '.millrace/a.mill.json'])(
    'no package can be written to %s',
    async (file) => {
      expect((await server.call(api.packageRoutes.create, { file, document: newPackage() })).status).toBe(403);
    },
  );

  test('no connection reaches a file outside the workspace, or its private folder', async () => {
    for (const path of [
      '../private.csv',
      join(server.outside, 'private.csv'),
      'link/private.csv',
      '../*.csv',
      '.millrace/.gitignore',
    ]) {
      const { body } = await server.call(api.connectionRoutes.test, {
        connection: { name: 'File', kind: 'file', settings: { path } },
      });
      expect(body).toEqual({ ok: false, message: expect.stringContaining('outside the folders') });
    }
  });
});
