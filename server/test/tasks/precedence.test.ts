import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { RunnablePackage } from './package.ts';
import { trailing } from './trail.ts';

test('a chain is followed to its end, and a task that waits for two runs once, after both', async () => {
  const { pack, step, run } = trailing();
  const last = step('a', { after: step('z', { after: step('b') }) });
  pack.link(step('c'), last);
  expect(await run()).toMatchObject({ status: 'succeeded', trail: 'b z c a' });
});

test('a failure takes the failure and completion paths, leaves other chains to run, and fails the package', async () => {
  const { pack, step, failing, run } = trailing();
  const load = failing('Load');
  step('Later', { after: step('Next', { after: load }) });
  pack.link(load, step('Alert'), { outcome: 'failure' });
  pack.link(load, step('Tidy'), { outcome: 'completion' });
  step('Other');
  const record = await run();
  expect(record).toMatchObject({ status: 'failed', trail: 'Alert Tidy Other', error: { taskId: load } });
  expect(record.error.message).toMatch(/^Load failed: .*zero/i);
  expect(record.states).toMatchObject({ Load: 'failed', Next: 'skipped', Later: 'skipped', Tidy: 'succeeded' });
  expect(record.tasks[load]).toMatchObject({ starts: 1, message: record.error.message });
});

test('each evaluation combines the outcome and the expression in its own way', async () => {
  const { pack, step, run } = trailing();
  const first = step('first');
  for (const evaluation of ['outcome', 'expression', 'both', 'either'])
    for (const outcome of ['success', 'failure'])
      for (const expression of ['TRUE', 'FALSE'])
        pack.link(first, step(`${evaluation}-${outcome[0]}${expression[0]}`), { evaluation, outcome, expression });
  expect((await run()).trail).toBe(
    'first both-sT either-fT either-sF either-sT expression-fT expression-sT outcome-sF outcome-sT',
  );
});

test('where two branches meet, all must arrive unless the task waits for any', async () => {
  const { pack, step, run } = trailing();
  const [start, yes, no, all, any] = ['start', 'yes', 'no', 'all', 'any'].map((name) => step(name));
  pack.link(start, yes, { evaluation: 'both', expression: '@Zero == 0' });
  pack.link(start, no, { evaluation: 'both', expression: '@Zero != 0' });
  for (const end of [all, any]) for (const branch of [yes, no]) pack.link(branch, end);
  pack.edit.updateTask(any, { waitsFor: 'any' });
  expect(await run()).toMatchObject({ status: 'succeeded', trail: 'start yes any' });
});

test('a constraint is evaluated when its first task ends, and one that is NULL is an error', async () => {
  const { pack, step, run } = trailing();
  const start = step('start');
  pack.task('expression', 'a', { after: start, expression: '@Zero = 1' });
  pack.link(start, step('b'), { evaluation: 'expression', expression: '@Zero == 0' });
  pack.link(start, step('c'), { evaluation: 'expression', expression: '@Zero == NULL(DT_I4)' });
  expect(await run()).toMatchObject({
    trail: 'start b',
    error: { message: expect.stringMatching(/^The constraint from start to c failed: .* is NULL/) },
  });
});

test('a disabled task counts as a success, whether by its setting or by an expression', async () => {
  const { pack, step, failing, run } = trailing();
  const group = pack.task('sequence', 'Group');
  failing('Inner', { parent: group });
  const maybe = failing('Maybe', { after: group });
  step('After', { after: maybe });
  pack.edit.updateTask(group, { disabled: true });
  pack.edit.setPropertyExpression({ task: maybe }, 'disabled', '@Zero == 0');
  const { status, states } = await run();
  expect([status, states]).toEqual(['succeeded', { Group: 'disabled', Maybe: 'disabled', After: 'succeeded' }]);
});

test('a placeholder stops the run from starting, even with delayed validation, until it is disabled', async () => {
  const pack = new RunnablePackage({
    delayValidation: true,
    inert: [{ kind: 'eventHandler', name: 'OnError', accepted: true }],
    tasks: {
      mail: { kind: 'Mail', name: 'Notify', properties: { title: 'Send Mail Task' }, components: {}, paths: {} },
    },
  });
  const refused = await pack.start();
  expect(refused).toMatchObject({ status: 'failed', error: { taskId: 'mail' }, states: {} });
  expect(refused.error.message).toContain('Notify cannot run. Millrace has no Send Mail Task.');
  pack.analyze().diagnostics[0].fixes[0].apply(pack.edit);
  expect(await pack.start()).toMatchObject({
    status: 'succeeded',
    warnings: [{ message: 'The package has the event handler OnError, which has no effect in Millrace.' }],
  });
});

test('a loop stops at the first failure, unless it and the package allow more', async () => {
  const { pack, step, run } = trailing();
  pack.variable('i', dt('DT_I4'));
  const loop = pack.task('forLoop', 'Loop', { start: '@i = 0', condition: '@i < 3', step: '@i = @i + 1' });
  const risky = pack.task('expression', 'Risky', { parent: loop, expression: '@Zero = 1 / (@i - 1)' });
  step('turn', { parent: loop, after: risky });
  const stopped = await run();
  expect(stopped).toMatchObject({ status: 'failed', trail: 'turn' });
  expect(stopped.tasks[loop]).toMatchObject({ state: 'failed', message: 'Stopped in turn 2' });

  pack.edit.updateTask(loop, { maxErrors: 0 });
  const onward = await run();
  expect(onward).toMatchObject({ status: 'failed', trail: 'turn turn', states: { Loop: 'succeeded' } });
  expect(onward.tasks[risky]).toMatchObject({ state: 'failed', starts: 3, depth: 1 });

  pack.edit.updatePackage({ maxErrors: 2 });
  expect(await run()).toMatchObject({ status: 'succeeded', warnings: [{ taskId: risky }] });
});

test('a forced success hides a failure from the package, and leaves a warning', async () => {
  const { pack, step, failing, run } = trailing();
  const optional = failing('Optional');
  step('Next', { after: optional });
  pack.edit.updateTask(optional, { forcedOutcome: 'success' });
  expect(await run()).toMatchObject({ status: 'succeeded', trail: 'Next', warnings: [{ taskId: optional }] });
});

test('a loop without end can be cancelled', async () => {
  const pack = new RunnablePackage();
  pack.task('sequence', 'Nothing', { parent: pack.task('forLoop', 'For ever', { condition: 'TRUE' }) });
  const cancellation = new AbortController();
  const hear = ({ kind, at }) => void (kind === 'started' && at.length > 1 && setTimeout(() => cancellation.abort()));
  const record = await pack.start({ signal: cancellation.signal, hear });
  expect(record).toMatchObject({ status: 'cancelled', states: { 'For ever': 'cancelled' } });
});
