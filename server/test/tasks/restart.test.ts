import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dt } from '@millrace/shared/types';
import { assert, expect, test } from 'vitest';
import { Secrets } from '../../src/events/secrets.ts';
import { LogFile } from '../../src/jobs/log-file.ts';
import { gated } from './gated.ts';
import { input, into, RunnablePackage } from './package.ts';
import { trailing } from './trail.ts';

test('a resumed run passes over what had finished, with the values that it left', async () => {
  const { pack, sql, note, gate, close, done, resume } = gated();
  pack.variable('Count', dt('DT_I8'), '-1');
  const counted = sql('Count', 'SELECT count(*) AS n FROM done', {
    resultSet: 'singleRow',
    results: into({ n: 'Count' }),
  });
  note('Last', { after: gate({ after: note('first', { after: counted }) }), parameters: [input('Count')] }, '?');
  close('gate');
  const failed = await pack.start();
  expect((await resume()).status).toBe('failed');
  close();
  const resumed = await resume();
  expect(resumed).toMatchObject({
    status: 'succeeded',
    states: { Count: 'restored', first: 'restored', Gate: 'succeeded' },
  });
  expect([failed.status, done()]).toEqual(['failed', 'first 0']);
  await expect(resume()).rejects.toThrow('The last run of Main.mill.json succeeded, so there is nothing to resume.');
});

test('there is nothing to resume before a first run, and a refusal leaves no record', async () => {
  const { pack, note, resume } = gated();
  note('first');
  await expect(resume()).rejects.toThrow('Main.mill.json has no run to resume');
  expect(readdirSync(join(pack.folder, '.millrace/runs'))).toEqual([]);
});

test('a loop is picked up at the turns that failed, over the files that it first found', async () => {
  const { pack, note, gate, close, done, resume } = gated();
  for (const name of 'abcd') pack.write(`in/${name}.csv`, '');
  pack.variable('File');
  const parent = pack.task('foreachFile', 'Files', { folder: 'in', retrieve: 'name', variables: ['User::File'] });
  const options = { parent, parameters: [input('File')] };
  note('Archive', { ...options, after: gate({ ...options, after: note('Load', options, '?') }, '?') }, 'upper(?)');
  pack.edit.updateTask(parent, { maxErrors: 0 });
  close('b', 'd');
  expect((await pack.start()).tasks[parent].message).toBe('2 of 4 files failed: b.csv and d.csv');
  rmSync(join(pack.folder, 'in/a.csv'));
  pack.write('in/0.csv', '');
  close();
  expect([(await resume()).status, done()]).toEqual(['succeeded', 'a A b c C d B D']);
});

test('a constraint keeps the answer that it first had', async () => {
  const { pack, note, gate, close, done, resume } = gated();
  const first = note('first');
  pack.variable('Run', undefined, null, { expression: '@[System::ExecutionInstanceGUID]' });
  pack.variable('Began');
  pack.link(pack.task('expression', 'Begin', { expression: '@Began = @Run' }), first);
  const closed = gate();
  pack.link(first, closed, { evaluation: 'both', expression: '@Began == @Run' });
  note('last', { after: closed });
  close('gate');
  await pack.start();
  close();
  expect([(await resume()).status, done()]).toEqual(['succeeded', 'first last']);
});

test('the failed task may be mended, but finished work must be what the package still asks for', async () => {
  const { pack, sql, note, done, resume } = gated();
  pack.edit.putParameter({ name: 'Day', type: dt('DT_I4'), value: '1' });
  const first = note('first', { parameters: [{ variable: '$Package::Day', direction: 'input' }] }, '?');
  const broken = sql('Broken', 'INSERT INTO missing VALUES (1)', { after: first });
  await pack.start();
  pack.edit.setTaskProperty(broken, 'sql', "INSERT INTO done VALUES ('mended')");
  const refusal = /^The run cannot be resumed, since it had finished first,/;
  expect((await pack.start({ resume: {}, set: { Day: '2' } })).error.message).toMatch(refusal);
  const earlier = note('earlier');
  pack.link(earlier, first);
  expect((await resume()).error.message).toMatch(refusal);
  pack.edit.removeTask(earlier);
  pack.edit.renameTask(first, 'Renamed');
  pack.edit.place(first, { x: 5, y: 5 });
  expect([(await resume()).status, done()]).toEqual(['succeeded', '1 mended']);
});

test.each([
  ['repeat', 'half half last'],
  ['skip', 'half last'],
])('a task that saved a part of its work waits for the word to %s it', async (ruling, expected) => {
  const { pack, sql, note, close, done, resume } = gated();
  const script = "INSERT INTO done VALUES ('half')\nGO\nINSERT INTO passed SELECT NULL FROM closed";
  const id = sql('Script', script);
  note('last', { after: id });
  sql('Alert', 'DELETE FROM passed', { parent: pack.edit.addEventHandler(id, 'OnError') });
  close('gate');
  await pack.start();
  close();
  await expect(resume()).rejects.toThrow(/^The outcome of Script is unknown.*\n.*--repeat "Script"/);
  await expect(resume({ [ruling]: ['last'] })).rejects.toThrow('No task named last has an unknown outcome.');
  expect([(await resume({ [ruling]: ['Script'] })).status, done()]).toEqual(['succeeded', expected]);
});

test('a called package is picked up where it failed, although its first file has gone', async () => {
  const { pack, note, gate, close, done } = gated();
  const flow = pack.task('dataFlow', 'Copy');
  const source = await pack.discover(pack.add('flatFileSource', { connection: pack.file('in.csv', 'n,m\n1,2\n') }));
  pack.after(source, 'flatFileDestination', { connection: pack.file('out.csv') });
  note('last', { after: gate({ after: note('first', { after: flow }) }) });
  pack.save('Child.mill.json');
  const caller = new RunnablePackage();
  caller.task('executePackage', 'Call', { package: join(pack.folder, 'Child.mill.json') });
  close('gate');
  await caller.start();
  close();
  rmSync(join(pack.folder, 'in.csv'));
  expect([(await caller.start({ resume: {} })).error, done()]).toEqual([undefined, 'first last']);
});

test("with SSIS's checkpoint settings a run resumes by itself, for as long as the file is there", async () => {
  const { pack, note, gate, close, done } = gated();
  gate({ after: note('first') });
  const checkpoints = { usage: 'ifExists', save: true, file: 'state/load.chk' };
  const file = join(pack.folder, checkpoints.file);
  pack.edit.updatePackage({ checkpoints });
  close('gate');
  await pack.start();
  await pack.start();
  expect(done()).toBe('first');
  rmSync(file);
  await pack.start();
  close();
  expect([(await pack.start()).status, done(), existsSync(file)]).toEqual(['succeeded', 'first first', false]);

  pack.edit.updatePackage({ checkpoints: { ...checkpoints, usage: 'always' } });
  await expect(pack.start()).rejects.toThrow('always restarts from a checkpoint, and there is no');
  pack.write('orders.csv', 'data');
  pack.edit.updatePackage({ checkpoints: { ...checkpoints, usage: 'never', file: 'orders.csv' } });
  await expect(pack.start()).rejects.toThrow("is not one of Millrace's checkpoint files");
});

test('a task is tried again after its delay, and only its last failure is an error', async () => {
  const { pack, note, gate, close, done } = gated();
  const id = gate();
  note('alert', { parent: pack.edit.addEventHandler(undefined, 'OnError') });
  pack.edit.updateTask(id, { retry: { times: 2, seconds: 0.01 } });
  close('gate');
  const exhausted = await pack.start();
  expect([exhausted.status, exhausted.warnings.length, done()]).toEqual(['failed', 2, 'alert']);
  const recovered = await pack.start({ hear: ({ severity }) => void (severity === 'warning' && close()) });
  expect([recovered.status, done()]).toEqual(['succeeded', 'alert']);
  expect(recovered.warnings[0].message).toMatch(/^Gate failed: .*NOT NULL.* Attempt 2 of 3 follows in 0.01 s.$/);
});

test('an attempt that saved a part of its work is not repeated', async () => {
  const { pack, sql, done } = gated();
  const id = sql('Script', "INSERT INTO done VALUES ('half')\nGO\nINSERT INTO passed VALUES (NULL)");
  pack.edit.updateTask(id, { retry: { times: 2, seconds: 0 } });
  expect((await pack.start()).warnings).toMatchObject([
    { message: expect.stringContaining('Script is not tried again') },
  ]);
  expect(done()).toBe('half');
});

test('a task is finished once its work is, even if the run stops in its handler', async () => {
  const { pack, note, done, resume } = gated();
  const first = note('first');
  note('last', { after: first });
  note('audit', { parent: pack.edit.addEventHandler(first, 'OnPostExecute') });
  const cancellation = new AbortController();
  await pack.start({ signal: cancellation.signal, hear: ({ isHandler }) => void (isHandler && cancellation.abort()) });
  expect([(await resume()).status, done()]).toEqual(['succeeded', 'first last']);
});

test('a running total counts the turns that were made good, and those that came after them', async () => {
  const { pack, note, gate, close, done, resume } = gated();
  for (const name of ['i', 'Total']) pack.variable(name, dt('DT_I4'), '0');
  const parent = pack.task('forLoop', 'Loop', { start: '@i = 1', condition: '@i <= 3', step: '@i = @i + 1' });
  const options = { parent, parameters: [input('i')] };
  const after = note('Load', { ...options, after: gate(options, 'CAST(CAST(? AS INT) AS TEXT)') }, 'CAST(? AS INT)');
  pack.task('expression', 'Add', { parent, after, expression: '@Total = @Total + @i' });
  pack.edit.updateTask(parent, { maxErrors: 0 });
  close('2');
  await pack.start();
  close();
  expect([(await resume()).variables['User::Total'], done()]).toEqual(['6', '1 3 2']);
});

test("a caller's handlers hear only the last attempt of a call", async () => {
  const { pack, gate, close } = gated();
  gate();
  pack.save('Child.mill.json');
  const { pack: caller, on, run } = trailing();
  const call = caller.task('executePackage', 'Call', { package: join(pack.folder, 'Child.mill.json') });
  caller.edit.updateTask(call, { retry: { times: 2, seconds: 0 } });
  on(undefined, 'OnError', '@[System::SourceName]');
  close('gate');
  expect(await run()).toMatchObject({ status: 'failed', trail: 'Gate' });
  const hear = ({ severity }) => void (severity === 'warning' && close());
  expect(await run({ hear })).toMatchObject({ status: 'succeeded', trail: '' });
});

test('a resumed run must be given a value again if the first run was', async () => {
  const { pack, note, gate, close, done, resume } = gated();
  pack.variable('Day', undefined, 'today');
  note('last', { after: gate({ after: note('first') }), parameters: [input('Day')] }, '?');
  close('gate');
  await pack.start({ set: { Day: 'Monday' } });
  close();
  await expect(resume()).rejects.toThrow('was given --set Day');
  await pack.start({ resume: {}, set: { 'User::Day': 'Monday' } });
  expect(done()).toBe('first Monday');
});

test('a log that has lost an event is of no use to a resumed run, even if its own is killed', () => {
  const path = join(new RunnablePackage().folder, 'run.log');
  const file = new LogFile(path, new Secrets());
  const event = { kind: 'committing', target: 'orders', at: [], time: 0 } as const;
  file.hear(event);
  file.hear({ ...event, target: { toJSON: () => assert.fail('The disk is full.') } as never });
  file.close();
  expect(readFileSync(path, 'utf8')).toBe('');
});

test('a variable that holds a password is kept out of the log even if the run never signs in', async () => {
  const { pack, sql, gate, close } = gated();
  for (const name of ['Fetched', 'Given']) {
    pack.variable(name, undefined, '');
    const propertyExpressions = { password: `@[User::${name}]` };
    pack.edit.putConnection({ name, kind: 'postgres', settings: { host: '127.0.0.1', port: 9 }, propertyExpressions });
  }
  const results = into({ login: 'Fetched' });
  gate({ after: sql('Fetch', "SELECT 'hunter' || 2 AS login", { resultSet: 'singleRow', results }) });
  close('gate');
  const run = await pack.start({ set: { Given: 'hunter3' } });
  expect(run.variables).toEqual({ 'User::Fetched': '***', 'User::Given': '***' });
  expect(readFileSync(join(pack.folder, `.millrace/runs/${run.id}.log`), 'utf8')).not.toContain('hunter');
});
