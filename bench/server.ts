import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { type Route, runRoutes } from '@millrace/shared/api';
import type { PackageDocument } from '@millrace/shared/document';
import type { Run } from '@millrace/shared/runs';
import type { z } from 'zod';
import { millrace, workFolder } from './measure.ts';

export type Call = <Request extends z.ZodType, Response extends z.ZodType>(
  route: Route<Request, Response>,
  request: z.input<Request>,
  signal?: AbortSignal,
) => Promise<z.output<Response>>;

/** Serves a folder whose packages may read the generated data. `url` is the designer's start URL. */
export async function withServer(folder: string, use: (call: Call, url: string) => Promise<void>): Promise<void> {
  const token = randomUUID();
  const [program = '', ...args] = [...millrace, 'serve', folder, '--port', '0', '--allow', workFolder];
  const env = { ...process.env, MILLRACE_TOKEN: token };
  const server = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  try {
    const [address] = await Promise.race([once(server.stdout, 'data'), ended]);
    const { origin, href } = new URL(String(address));
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    await use(async ({ method, path, response }, request, signal) => {
      const query = method === 'GET' && new URLSearchParams(request as Record<string, string>);
      const body = query ? undefined : JSON.stringify(request);
      const answer = await fetch(`${origin}/api${path}?${query || ''}`, { method, headers, body, signal });
      if (!answer.ok) throw new Error(await answer.text());
      return response.parse(await answer.json());
    }, href);
  } finally {
    server.kill();
    await ended;
  }
}

export async function untilEnded(call: Call, id: string, pause: number): Promise<Run> {
  for (;;) {
    const run = await setTimeout(pause).then(() => call(runRoutes.get, { id }));
    if (run.status !== 'running') return run;
  }
}

/** Runs a package to its end, which must be a success, and gives the milliseconds that it took. */
export async function timeRun(call: Call, file: string, document: PackageDocument): Promise<number> {
  const { id } = await call(runRoutes.start, { file, document });
  const run = await untilEnded(call, id, 200);
  if (run.status !== 'succeeded') throw new Error(`The run ${run.status}: ${run.error?.message}`);
  return run.milliseconds;
}
