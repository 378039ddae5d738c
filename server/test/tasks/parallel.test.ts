import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { trailing } from './trail.ts';

/** Runs the package, and also gives the most tasks named `Add…` that were under way at once. */
async function watching(run) {
  const open = new Set();
  let most = 0;
  const hear = ({ kind, at, name }) => {
    if (kind === 'started' && name.startsWith('Add')) open.add(String(at));
    if (kind === 'ended') open.delete(String(at));
    most = Math.max(most, open.size);
  };
  return { ...(await run({ hear })), most };
}

test.each([
  [undefined, 1],
  [3, 3],
])('with a limit of %s, %i run at once across all containers, and lose no assignment', async (limit, expected) => {
  const { pack, run } = trailing();
  pack.variable('Sum', dt('DT_I4'), '0');
  for (const group of ['A', 'B']) {
    const parent = pack.task('sequence', group);
    for (const n of [1, 2, 3, 4]) pack.task('expression', `Add ${n}`, { parent, expression: `@Sum = @Sum + ${n}` });
  }
  pack.edit.updatePackage({ maxConcurrentExecutables: limit });
  expect(await watching(run)).toMatchObject({ status: 'succeeded', most: expected, variables: { 'User::Sum': '20' } });
});

test('a handler that several tasks set off at once sees each event whole', async () => {
  const { pack, failing, say, on, run } = trailing();
  for (const name of ['a', 'b', 'c']) failing(name);
  const parent = on(undefined, 'OnError');
  say('Second', '@[System::SourceName]', { parent, after: say('First', '@[System::SourceName]', { parent }) });
  pack.edit.updatePackage({ maxConcurrentExecutables: 3 });
  expect((await run()).trail.match(/\S \S/g).sort()).toEqual(['a a', 'b b', 'c c']);
});

test('a cancel ends every task under way', async () => {
  const { pack, run } = trailing();
  for (const name of ['A', 'B'])
    pack.task('sequence', 'Idle', { parent: pack.task('forLoop', name, { condition: 'TRUE' }) });
  pack.edit.updatePackage({ maxConcurrentExecutables: 2 });
  const cancellation = new AbortController();
  const hear = ({ at }) => void (at[1] === 5 && cancellation.abort());
  expect(await run({ signal: cancellation.signal, hear })).toMatchObject({
    status: 'cancelled',
    states: { A: 'cancelled', B: 'cancelled' },
  });
});
