import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { previewSchema } from '@millrace/shared/api';
import { packageSchema } from '@millrace/shared/document';
import {
  type BenchOptions,
  emptyFolder,
  inBench,
  median,
  millrace,
  report,
  takeTurns,
  timeCommand,
  workFolder,
} from './measure.ts';
import { ordersCommand, ordersFiles } from './orders.ts';
import { ordersData } from './orders-data.ts';

/** The request that the designer makes when the Lookup is selected. */
function previewRequest(data: string, out: string): string {
  const document = packageSchema.parse(JSON.parse(readFileSync(inBench('orders.mill.json'), 'utf8')));
  const paths = new Map(ordersFiles(data, out));
  for (const { name, settings } of Object.values(document.connections))
    settings.path = relative(workFolder, paths.get(name) ?? '');
  const components = Object.values(document.tasks).flatMap((task) => Object.entries(task.components));
  const [componentId] = components.find(([, { kind }]) => kind === 'lookup') ?? [];
  return JSON.stringify({ file: 'orders.mill.json', document, componentId, output: 'Match', rows: 100 });
}

export async function previewAfterLookup({ rows, rounds }: BenchOptions): Promise<void> {
  const [data, out] = [ordersData(workFolder, rows), emptyFolder('millrace')];
  const command = ordersCommand(data, out);
  const [runTime = 0] = takeTurns(rounds, [() => timeCommand(command)]);

  const [token, body] = [randomUUID(), previewRequest(data, out)];
  const [program = '', ...args] = [...millrace, 'serve', workFolder, '--port', '0'];
  const server = spawn(program, args, {
    env: { ...process.env, MILLRACE_TOKEN: token },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(server, 'exit');
  try {
    const [greeting] = await Promise.race([once(server.stdout, 'data'), ended]);
    const origin = /http:\/\/[^/\s]+/.exec(String(greeting))?.[0];
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) {
      // A person's pause between clicks, in which the server gets its child ready.
      await setTimeout(1500);
      const start = performance.now();
      const response = await fetch(`${origin}/api/preview`, { method: 'POST', headers, body });
      const answer = await response.text();
      times.push((performance.now() - start) / 1000);
      if (!response.ok || previewSchema.parse(JSON.parse(answer)).rows.length !== 100) throw new Error(answer);
    }
    const shown = (time: number): string => `${time.toFixed(3)} s, or ${(time / runTime).toFixed(3)} of the run`;
    report('The full run', `${runTime.toFixed(2)} s`);
    report('The first preview', shown(times[0] ?? Number.NaN));
    report('A preview', shown(median(times)), { text: 'under 0.1', isMet: median(times) < runTime / 10 });
  } finally {
    server.kill();
    await ended;
  }
}
