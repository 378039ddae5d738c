import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from '../src/api/server.ts';
import { Workspace } from '../src/workspace/index.ts';
import { writeSampleWorkspace } from '../src/workspace/sample.ts';

export const token = 'test-token';

/** The real server, on a fresh sample workspace inside `outside`. `prepare` runs before it starts. */
export async function serveSample(prepare = (_root) => {}) {
  const outside = realpathSync(mkdtempSync(join(tmpdir(), 'millrace-test-')));
  const root = join(outside, 'workspace');
  await writeSampleWorkspace(root);
  prepare(root);
  const server = await startServer({ workspace: new Workspace(root), token, host: '127.0.0.1', port: 0 });
  return {
    root,
    outside,
    origin: server.origin,
    async call({ method, path }, request = {}) {
      const response = await fetch(
        `${server.origin}/api${path}${method === 'GET' ? `?${new URLSearchParams(request)}` : ''}`,
        {
          method,
          headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
          body: method === 'GET' ? undefined : JSON.stringify(request),
        },
      );
      return { status: response.status, body: await response.json() };
    },
    async close() {
      await server.close();
      rmSync(outside, { recursive: true, force: true });
    },
  };
}
