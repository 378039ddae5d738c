import { dt } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { into } from './package.ts';
import { trailing } from './trail.ts';

const qualified = (names) => names.map((name) => (name.includes('::') ? name : `User::${name}`));

function scripting() {
  const parts = trailing();
  const { pack } = parts;
  pack.variable('Held', undefined, null, { isObject: true });
  const script = (body, { name = undefined, reads = [], writes = [], ...options } = {}) =>
    pack.task('scriptTask', name, {
      script: `export function main() {\n${body}\n}`,
      readOnlyVariables: qualified(reads),
      readWriteVariables: qualified(writes),
      ...options,
    });
  const query = (sql) =>
    pack.task('executeSql', 'Query', {
      connection: pack.sqlite(''),
      sql,
      resultSet: 'full',
      resultVariable: 'User::Held',
    });
  return { ...parts, script, query };
}

test('it reads and sets variables exactly, and logs', async () => {
  const { pack, script, run } = scripting();
  pack.variable('Big', dt('DT_I8'), '9007199254740993');
  pack.variable('Price', dt('DT_NUMERIC', 10, 2), '0.10');
  pack.variable('Twice', dt('DT_I4'), null, { expression: '@Zero + 2' });
  script(
    `const { User, System } = variables;
    User.Big += BigInt(User.Twice);
    User.Price = User.Price.plus('0.2');
    console.log(System.TaskName, User.Big);
    console.warn('Careful');`,
    { name: 'Add', reads: ['Twice', 'System::TaskName'], writes: ['Big', 'Price'] },
  );
  expect(await run()).toMatchObject({
    variables: { 'User::Big': '9007199254740995', 'User::Price': '0.30' },
    log: [{ message: 'Add: Add 9007199254740995' }],
    warnings: [{ message: 'Add: Careful' }],
  });
});

test.each([
  ['throw new Error("No luck");', 'Line 3 of the script: No luck'],
  ['variables.User.Zero = 1.5;', 'Line 3 of the script: TypeError: Zero DT_I4 cannot hold 1.5'],
  ['variables.User.Held = [new Map()];', 'JSON has no Map'],
  ['variables.User.Held = { at: NaN };', 'it is not a finite number'],
  ['variables.User.Held = undefined;', 'it takes a JSON value or null'],
  ['for (;;) {}', 'took more than 0.5 s', { timeLimit: 0.5 }],
  ['const all = []; for (;;) all.push(new Uint8Array(1e6));', 'more than 32 MB', { memoryLimit: 32 }],
])('%s fails the task, and sets nothing', async (line, message, limits = {}) => {
  const { script, run } = scripting();
  script(`variables.User.Trail = 'set';\n${line}`, { writes: ['Trail', 'Zero', 'Held'], ...limits });
  expect(await run()).toMatchObject({
    status: 'failed',
    trail: '',
    error: { message: expect.stringContaining(message) },
  });
});

test('a cancel ends an endless loop', async () => {
  const { script, run } = scripting();
  script('console.log("Looping"); for (;;) {}', { timeLimit: 600 });
  const cancel = new AbortController();
  const hear = ({ kind }) => kind === 'message' && cancel.abort();
  expect((await run({ signal: cancel.signal, hear })).status).toBe('cancelled');
});

test('a result set is a list of rows, and a script can leave a part of it for a loop', async () => {
  const { pack, script, query, say, run } = scripting();
  pack.variable('Name', undefined, '');
  const after = script('variables.User.Held = variables.User.Held.filter((row) => row.size !== null);', {
    after: query("SELECT 'a' AS name, 1 AS size UNION ALL SELECT 'b', NULL UNION ALL SELECT 'c', 3"),
    writes: ['Held'],
  });
  say('Say', '@Name', {
    parent: pack.task('foreachRow', 'Loop', { after, source: 'User::Held', columns: into({ 0: 'Name' }) }),
  });
  expect((await run()).trail).toBe('a c');
});

test.each([
  ['variables.User.Held[0].nmae;', 'The rows of Held have no column nmae.'],
  ['variables.User.Held.push({});', 'not extensible'],
])('%s on a read-only result set is not passed over', async (line, message) => {
  const { script, query, run } = scripting();
  script(line, { after: query('SELECT 1 AS name'), reads: ['Held'] });
  expect((await run()).error.message).toContain(message);
});

test('a list may be changed in place, and a result set that was only read stays as it is', async () => {
  const { script, query, run } = scripting();
  const writes = ['Held'];
  const read = script('variables.User.Held.length;', { after: query('SELECT 1 AS n'), writes });
  const made = script('const list = []; variables.User.Held = list; list.push(Decimal.from("1.50"));', {
    after: read,
    writes,
  });
  script('variables.User.Held.push(2n ** 64n);', { after: made, writes });
  const held = [];
  await run({ hear: ({ kind, value }) => kind === 'assigned' && held.push(value.json ?? value.kind) });
  expect(held).toEqual(['resultSet', ['1.50'], ['1.50', '18446744073709551616']]);
});

test('in a handler it decides whether an error goes on', async () => {
  const { script, failing, on, run } = scripting();
  script('variables.System.Propagate = !variables.System.ErrorDescription.startsWith("Minor");', {
    parent: on(failing('Minor'), 'OnError'),
    reads: ['System::ErrorDescription'],
    writes: ['System::Propagate'],
  });
  expect(await run()).toMatchObject({ status: 'succeeded', states: { Minor: 'failed' } });
});

test('scripts that add to one variable side by side lose nothing', async () => {
  const { pack, script, run } = scripting();
  pack.edit.updatePackage({ maxConcurrentExecutables: 3 });
  for (let count = 0; count < 3; count++) script('variables.User.Zero++;', { writes: ['Zero'] });
  expect((await run()).variables['User::Zero']).toBe('3');
});

test.each([
  ['let = ;', {}, 'script-syntax'],
  ['variables.User.Zero = 1;', { reads: ['Zero'] }, 'script-name'],
  ['', { reads: ['Gone'] }, 'variable-missing'],
  ['', { writes: ['System::PackageName'] }, 'variable-read-only'],
  ['', { writes: ['System::Propagate'] }, 'variable-missing'],
])('%s with %j is an error before anything runs', (body, lists, code) => {
  const { pack, script } = scripting();
  script(body, lists);
  expect(pack.problems()).toMatchObject([{ code, severity: 'error' }]);
});
