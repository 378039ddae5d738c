import { expect, test } from 'vitest';
import { trailing } from './trail.ts';

const source = '@[System::SourceName]';

test('a failing task raises its events in order, and each climbs to the package', async () => {
  const { pack, failing, on, run } = trailing();
  const group = pack.task('sequence', 'Group');
  const load = failing('Load', { parent: group });
  for (const event of ['OnPostExecute', 'OnTaskFailed', 'OnError', 'OnPreExecute']) on(load, event, `"${event}"`);
  on(group, 'OnError', `"group:" + ${source}`);
  on(undefined, 'OnError', `"package:" + ${source}`);
  expect(await run()).toMatchObject({
    status: 'failed',
    trail: 'OnPreExecute OnError group:Load package:Load OnTaskFailed OnPostExecute',
  });
});

test("a handler sees the event's variables, and its own tasks do not set it off", async () => {
  const { failing, step, on, run } = trailing();
  failing('Load', { after: step('First') });
  on(undefined, 'OnPostExecute', `"<" + ${source} + ">"`);
  on(undefined, 'OnError', '@[System::ErrorDescription]');
  const { trail, error } = await run();
  expect(trail).toBe(`First <First> ${error.message} <Load> <Main>`);
});

test('an empty OnError handler that does not propagate lets a loop and its package succeed', async () => {
  const { pack, step, on, loop, run } = trailing();
  const parent = loop(3);
  const risky = pack.task('expression', 'Risky', { parent, expression: '@Zero = 1 / (@i - 1)' });
  step('ok', { parent, after: risky });
  on(risky, 'OnError', undefined, { propagate: false });
  on(undefined, 'OnError', '"heard"');
  const record = await run();
  expect(record).toMatchObject({ status: 'succeeded', trail: 'ok ok', states: { Loop: 'succeeded', Risky: 'failed' } });
  expect(record.warnings).toMatchObject([{ taskId: risky }]);
});

test('a handler can decide for each error whether it goes on', async () => {
  const { pack, failing, on, run } = trailing();
  const group = pack.task('sequence', 'Group');
  failing('Optional', { parent: group });
  const expression = `@[System::Propagate] = ${source} != "Optional"`;
  pack.task('expression', 'Decide', { parent: on(group, 'OnError'), expression });
  expect(await run()).toMatchObject({ status: 'succeeded', states: { Group: 'failed' } });
  failing('Vital', { parent: group });
  expect((await run()).error.message).toMatch(/^Vital failed/);
});

test('a handler that is switched off neither runs nor holds an error back', async () => {
  const { pack, failing, on, run } = trailing();
  const load = failing('Load');
  const own = on(load, 'OnError', '"own"', { propagate: false });
  on(undefined, 'OnError', '"package"');
  pack.edit.updateTask(own, { disabled: true });
  expect(await run()).toMatchObject({ status: 'failed', trail: 'package' });
  pack.edit.updateTask(own, { disabled: false });
  pack.edit.updateTask(load, { disableEventHandlers: true });
  expect(await run()).toMatchObject({ status: 'failed', trail: 'package' });
});

test('a handler that fails makes the package fail, and is not run for its own error', async () => {
  const { step, failing, on, run } = trailing();
  failing('Audit', { parent: on(step('Load'), 'OnPostExecute') });
  on(undefined, 'OnError', '"heard"');
  const { status, error, trail } = await run();
  expect([status, trail]).toEqual(['failed', 'Load']);
  expect(error.message).toMatch(/^Audit failed/);
});

test("the package's OnError handler hears that the package was refused", async () => {
  const { pack, on, run } = trailing();
  const connection = pack.sqlite('CREATE TABLE alerts (text)');
  pack.task('foreachFile', 'Files', { folder: 'missing' });
  const parameters = [{ variable: 'System::ErrorDescription', direction: 'input' }];
  pack.task('executeSql', 'Alert', {
    parent: on(undefined, 'OnError'),
    connection,
    sql: 'INSERT INTO alerts VALUES (?)',
    parameters,
  });
  const { error } = await run();
  expect(error.message).toContain('There is no folder missing');
  expect(pack.query('SELECT text FROM alerts')).toEqual([[error.message]]);
});

test('warnings and changed variables reach their handlers', async () => {
  const { pack, on, run } = trailing();
  pack.variable('Watched', undefined, 'a', { raisesChangedEvent: true });
  const same = pack.task('expression', 'Same', { expression: '@Watched = "a"' });
  const other = pack.task('expression', 'Other', { expression: '@Watched = "b"', after: same });
  pack.task('foreachFile', 'Files', { folder: '.', files: '*.none', after: other });
  on(undefined, 'OnVariableValueChanged', '@[System::VariableName] + "=" + @[System::VariableValue]');
  on(undefined, 'OnWarning', '@[System::ErrorDescription]');
  expect((await run()).trail).toBe('Watched=b Files: No file in . matches *.none.');
});

test('FailParentOnFailure stops a loop that has no error limit', async () => {
  const { pack, step, loop, run } = trailing();
  const parent = loop(4);
  const risky = pack.task('expression', 'Risky', { parent, expression: '@Zero = 1 / (@i - 1)' });
  step('ok', { parent, after: risky });
  pack.edit.updateTask(parent, { maxErrors: 0 });
  pack.edit.updateTask(risky, { failParentOnFailure: true });
  expect(await run()).toMatchObject({ status: 'failed', trail: 'ok', states: { Loop: 'failed' } });
});

test('FailPackageOnFailure overrules every limit, and leaves only the failure paths to run', async () => {
  const { pack, step, failing, on, run } = trailing();
  const group = pack.task('sequence', 'Group');
  const load = failing('Load', { parent: group });
  pack.link(load, step('Alert', { parent: group }), { outcome: 'failure' });
  step('Other', { parent: group });
  step('Unrelated');
  on(load, 'OnError', undefined, { propagate: false });
  pack.edit.updatePackage({ maxErrors: 0 });
  pack.edit.updateTask(load, { failPackageOnFailure: true });
  const record = await run();
  expect(record).toMatchObject({ status: 'failed', trail: 'Alert', error: { taskId: load } });
  expect(record.states).toMatchObject({ Other: 'skipped', Unrelated: 'skipped' });
});

test('FailPackageOnFailure keeps back the tasks that were waiting for a slot', async () => {
  const { pack, step, failing, run } = trailing();
  pack.edit.updatePackage({ maxConcurrentExecutables: 2 });
  const [left, right] = ['A', 'B'].map((name) => pack.task('sequence', name));
  pack.edit.updateTask(failing('Bad', { parent: left }), { failPackageOnFailure: true });
  const slow = failing('Slow', { parent: left });
  pack.edit.updateTask(slow, { retry: { times: 3, seconds: 0 } });
  step('waiting', { parent: right });
  expect(await run()).toMatchObject({ status: 'failed', trail: '', states: { waiting: 'skipped', B: 'failed' } });
});
