import { serialize } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { trailing } from './trail.ts';

/** A caller, and a child that has the caller's `Trail` without declaring it. */
function family() {
  const [caller, child] = [trailing(), trailing()];
  const call = (options = {}) => {
    const variables = Object.entries(child.pack.document.variables).filter(([, { name }]) => name !== 'Trail');
    caller.pack.write(
      'Child.mill.json',
      serialize({ ...child.pack.document, variables: Object.fromEntries(variables) }),
    );
    return caller.pack.task('executePackage', 'Call', { package: 'Child.mill.json', ...options });
  };
  return { caller, child, call };
}

test("a child reads and writes its caller's variables, apart from those that it declares itself", async () => {
  const { caller, child, call } = family();
  caller.pack.variable('Twice', undefined, null, { expression: '@Trail + @Trail' });
  child.pack.task('expression', 'Own', { expression: '@Zero = 7' });
  child.say('Read', '@Twice');
  caller.step('after', { after: call({ after: caller.step('x') }) });
  expect(await caller.run()).toMatchObject({
    status: 'succeeded',
    trail: 'x x x  after',
    variables: { 'User::Zero': '0' },
  });
});

test("a variable that is declared as the caller's is shared, and must be of the same type", async () => {
  const { caller, child, call } = family();
  child.pack.variable('Rows', dt('DT_I4'), '0', { fromCaller: true });
  child.pack.task('expression', 'Count', { expression: '@Rows = @Rows + 2' });
  expect((await child.run()).variables['User::Rows']).toBe('2');
  const rows = caller.pack.variable('Rows', dt('DT_I4'), '40');
  call();
  expect((await caller.run()).variables['User::Rows']).toBe('42');
  caller.pack.edit.putVariable({ name: 'Rows', type: dt('DT_I8'), value: '40' }, rows);
  expect((await caller.run()).error.message).toContain('User::Rows is a DT_I4 there, and a DT_I8 here.');
});

test('a child does not fall back on its own value once its caller has renamed the variable', async () => {
  const { caller, child, call } = family();
  child.pack.variable('Batch', dt('DT_I4'), '0', { fromCaller: true });
  child.pack.variable('Unused', dt('DT_I4'), '0', { fromCaller: true });
  child.say('Read', '(DT_WSTR, 9) @Batch');
  const batch = caller.pack.variable('Batch', dt('DT_I4'), '7');
  call();
  expect(await caller.run()).toMatchObject({ status: 'succeeded', trail: '7' });
  caller.pack.edit.putVariable({ name: 'Lot', type: dt('DT_I4'), value: '7' }, batch);
  expect((await caller.run()).error?.message).toMatch(/Child.*no variable.*Batch/);
});

test("a child's error reaches its caller's handlers once, even where its own handler holds it back", async () => {
  const { caller, child, call } = family();
  child.on(child.failing('Load'), 'OnError', '"child"', { propagate: false });
  child.on(undefined, 'OnError', '"not heard"');
  const id = call();
  caller.on(undefined, 'OnError', '"caller:" + @[System::SourceName]');
  const record = await caller.run();
  expect(record).toMatchObject({ status: 'failed', trail: 'child caller:Load' });
  expect(record.error.message).toMatch(/^Call failed: In Child.mill.json: Load failed/);

  caller.on(id, 'OnError', undefined, { propagate: false });
  expect(await caller.run()).toMatchObject({ status: 'succeeded', trail: 'child', states: { Call: 'failed' } });
});

test("a child's tasks and rows are in its caller's record, added up over the calls", async () => {
  const { caller, child, call } = family();
  child.pack.task('dataFlow', 'Copy');
  const source = await child.pack.discover(
    child.pack.add('flatFileSource', { connection: child.pack.file('in.csv', 'n,m\n1,2\n3,4\n') }),
  );
  const destination = child.pack.after(source, 'flatFileDestination', { connection: child.pack.file('out.csv') });
  caller.pack.write('in.csv', child.pack.read('in.csv'));
  const id = call({ parent: caller.loop(3) });
  const { components, tasks, rowCounts } = await caller.run();
  expect(components[`${id}/${destination.id}`]).toMatchObject({ rows: 6, package: 'Child.mill.json' });
  expect(tasks[`${id}/${child.pack.id}`]).toMatchObject({ starts: 3, depth: 2, state: 'succeeded' });
  expect(Object.values(rowCounts)).toEqual([6]);
});
