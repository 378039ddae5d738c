import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';

const token = 'test-token';

/** Less than a test may take, so that a server that stalls is reported with the step that it stalled in. */
const patience = 45_000;

/** `millrace serve` as a process of its own, until the test ends. `launcher` goes in front of its command line. */
export async function serveBuilt(root, { env = {}, launcher = [], dist = resolve('dist') } = {}) {
  const [program, ...args] = [
    ...launcher,
    process.execPath,
    resolve(dist, 'millrace.js'),
    'serve',
    root,
    '--port',
    '0',
  ];
  const server = spawn(program, args, { env: { ...process.env, ...env, MILLRACE_TOKEN: token } });
  const ended = once(server, 'close');
  const log = [];
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => log.push(text));
  function expectTo(step, doing) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`The server did not ${step}.\n${log.join('')}`)), patience);
      doing.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }
  function stop(signal = 'SIGTERM') {
    server.kill(signal);
    return expectTo(`stop on ${signal}`, ended);
  }
  onTestFinished(() => stop());
  const failed = ended.then(() => Promise.reject(new Error(log.join(''))));
  const [address] = await expectTo('start', Promise.race([once(server.stdout, 'data'), failed]));
  const { origin } = new URL(String(address));

  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const send = ({ method, path }, body) =>
    expectTo(`answer ${method} ${path}`, fetch(`${origin}/api${path}`, { method, headers, body }));
  async function call({ method, path }, request) {
    const response = await (method === 'GET'
      ? send({ method, path: `${path}?${new URLSearchParams(request)}` }, undefined)
      : send({ method, path }, JSON.stringify(request)));
    return response.json();
  }
  return { send, call, stop, log: () => log.join('') };
}
