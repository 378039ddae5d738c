import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { emptyWorkspace } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newRun } from '../../src/jobs/run-ids.ts';
import { builtProgram } from '../built-program.ts';
import { input, RunnablePackage } from '../tasks/package.ts';

const files = ['a', 'b', 'c', 'd', 'e', 'f'];
const turns = 12;

/** Two loops side by side. Every task appends, so one that is repeated or left out shows in the rows. */
async function appendingPackage() {
  const pack = new RunnablePackage({ maxConcurrentExecutables: 2 });
  const connection = pack.sqlite('CREATE TABLE orders (file TEXT, n INTEGER); CREATE TABLE audit (file TEXT)');
  const counter = pack.sqlite('CREATE TABLE counts (i INTEGER, sum INTEGER)', 'counts.sqlite');
  for (const name of files) pack.write(`in/${name}.csv`, `file,n\n${name},1\n${name},2\n`);
  pack.variable('File', undefined, 'in/a.csv');
  const parent = pack.task('foreachFile', 'Files', { folder: 'in', variables: ['User::File'] });
  const load = pack.task('dataFlow', 'Load', { parent });
  const file = pack.file('in/a.csv');
  const source = await pack.discover(pack.add('flatFileSource', { connection: file }));
  (await pack.discover(pack.after(source, 'databaseDestination', { connection, table: { name: 'orders' } })))
    .input('Input')
    .autoMap();
  pack.edit.setPropertyExpression({ connection: file }, 'path', '@File');
  const audit = 'INSERT INTO audit VALUES (substr(?, -5, 1))';
  pack.task('executeSql', 'Audit', { parent, after: load, connection, sql: audit, parameters: [input('File')] });

  for (const name of ['i', 'Sum']) pack.variable(name, dt('DT_I4'), '0');
  const loop = pack.task('forLoop', 'Count', { start: '@i = 1', condition: `@i <= ${turns}`, step: '@i = @i + 1' });
  const after = pack.task('expression', 'Add', { parent: loop, expression: '@Sum = @Sum + @i' });
  const parameters = [input('i'), input('Sum')];
  pack.task('executeSql', 'Store', {
    parent: loop,
    after,
    connection: counter,
    sql: 'INSERT INTO counts VALUES (?, ?)',
    parameters,
  });
  return pack;
}

/** Runs the package in a process that is killed `milliseconds` after its `event`th event. Gives its ending, if it has one. */
async function runKilled(pack, resume, [event, milliseconds]) {
  const temp = join(pack.folder, 'temp');
  mkdirSync(temp, { recursive: true });
  const child = fork(join(builtProgram, '../child.js'), { execArgv: [], env: { ...process.env, TMPDIR: temp } });
  let [count, ending] = [0, undefined];
  child.on('message', (message) => {
    if (message.kind === 'event' && message.event.kind !== 'activity' && ++count === event)
      setTimeout(() => child.kill('SIGKILL'), milliseconds);
    if (message.kind !== 'ran' && message.kind !== 'failed') return;
    ending = message;
    child.kill('SIGKILL');
  });
  const job = {
    document: pack.document,
    workspace: emptyWorkspace,
    scope: pack.scope(),
    run: newRun('Main.mill.json'),
  };
  child.send({ ...job, kind: 'run', resume });
  await once(child, 'close');
  return ending;
}

/** Does what the refusal asks of a user: looks whether each task's rows are there. */
function rulingsOn(pack, refusal) {
  const rulings = { repeat: [], skip: [] };
  const doubts = [...refusal.matchAll(/The outcome of (\w+) \((?:turn )?(\w+)(?:\.csv)?\) is unknown/g)];
  expect(doubts, refusal).not.toEqual([]);
  for (const [, task, turn] of doubts) {
    const rows =
      task === 'Store'
        ? pack.query(`SELECT 1 FROM counts WHERE i = ${turn}`, 'counts.sqlite')
        : pack.query(`SELECT 1 FROM ${task === 'Load' ? 'orders' : 'audit'} WHERE file = '${turn}'`);
    rulings[rows.length > 0 ? 'skip' : 'repeat'].push(task);
  }
  return rulings;
}

test('killed at 50 random points and resumed, a run ends with the right rows', { timeout: 600_000 }, async () => {
  const points = fc.sample(fc.noBias(fc.tuple(fc.integer({ min: 1, max: 70 }), fc.nat(8))), 50);
  while (points.length > 0) {
    const pack = await appendingPackage();
    let [resume, ending] = [undefined, undefined];
    while (ending?.kind !== 'ran') {
      ending = await runKilled(pack, resume, points[0] ?? [Infinity, 0]);
      if (!ending) points.shift();
      if (ending?.message?.includes('succeeded, so there is nothing to resume')) break;
      // A ruling holds once a run has begun with it.
      resume = ending?.kind === 'failed' ? rulingsOn(pack, ending.message) : {};
    }
    expect(ending.run?.error).toBeUndefined();
    expect(pack.query('SELECT file, n FROM orders')).toEqual(files.flatMap((file) => [1, 2].map((n) => [file, n])));
    expect(pack.query('SELECT file FROM audit').flat()).toEqual(files);
    expect(pack.query('SELECT i, sum FROM counts', 'counts.sqlite')).toEqual(
      Array.from({ length: turns }, (_, index) => [index + 1, ((index + 1) * (index + 2)) / 2]),
    );
  }
});
