import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dt, unboundedText } from '@millrace/shared/types';
import { expect, onTestFinished, test } from 'vitest';
import { builtProgram } from '../built-program.ts';
import { cutAfterCommitBegan, writeCount, writeDay, writeNightly, writeTasks } from './nightly-files.ts';

/** `shell` runs a command line in a new workspace. */
function terminal(env = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const shell = (line) =>
    spawnSync('sh', ['-c', `millrace() { "$NODE" "$MILLRACE" "$@"; }\n${line}`], {
      cwd: folder,
      env: { ...process.env, ...env, NODE: process.execPath, MILLRACE: builtProgram },
      encoding: 'utf8',
    });
  return { folder, shell };
}

const commandsIn = (text) => text.match(/^ {2}millrace run .*/gm) ?? [];

test('a failed run tells each turn, and gives the command that finishes it', () => {
  const { folder, shell } = terminal();
  writeNightly(folder);
  const { status, stderr } = shell(`millrace run Nightly.mill.json --set "Note=it's \\$HOME"`);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d {2}Files › a\.csv: Succeeded in /m);
  expect(stderr).toContain('Files › c.csv › Call › parts/Child.mill.json › Load: Wrote 3 rows.');
  expect(stderr).toMatch(/Files › b\.csv › .*Load: Error: .*oops/);
  expect(stderr.match(/^ {2}failed .* \w\.csv: .*/gm)).toEqual([
    expect.stringMatching(/b\.csv: .*oops/),
    expect.stringMatching(/d\.csv: .*worse/),
  ]);
  expect(stderr).toContain('Call (failed 2 of 4 times)');
  expect(commandsIn(stderr)).toEqual([`  millrace run Nightly.mill.json --set 'Note=it'\\''s $HOME' --resume`]);

  writeDay(folder, 'b.csv', 3);
  writeDay(folder, 'd.csv', 7, 8, 9);
  const resumed = shell(commandsIn(stderr)[0]);
  expect(resumed.status, resumed.stderr).toBe(0);
  expect(resumed.stderr).toMatch(/^ {2}restored +Prepare$/m);
  expect(resumed.stderr).toMatch(/^ {2}4 {2}Copy in parts\/Child\.mill\.json$/m);

  expect(shell('millrace log Nightly.mill.json').stdout).toContain('Files › a.csv: Done in an earlier run.');
  expect(shell('millrace log Nightly.mill.json --back 1').stdout).toMatch(/Files › OnError › Note it: Started\./);
  expect(shell('millrace log Nightly.mill.json --back 2')).toMatchObject({
    status: 1,
    stderr: 'millrace: The history has 2 runs of Nightly.mill.json.\n',
  });
});

test('a refusal is told once, names the variable whose value does not fit, and advises no resuming', () => {
  const { folder, shell } = terminal();
  writeTasks(folder, 'Bad.mill.json', ({ edit, task }) => {
    edit.putVariable({ name: 'Limit', type: dt('DT_I4'), value: 'abc' });
    edit.putVariable({ name: 'Twice', type: dt('DT_I4'), value: '0' });
    task('expression', 'Set', { expression: '@Twice = @Limit * 2' });
  });
  const { stderr } = shell('millrace run Bad.mill.json');
  expect(stderr).toContain('User::Limit is a DT_I4, and cannot start as "abc".');
  expect(stderr.match(/nothing was run|--resume/g)).toEqual(['nothing was run']);
});

test('the log of a killed run can be printed, and says what is unknown', () => {
  const { folder, shell } = terminal();
  writeNightly(folder);
  shell('millrace run Nightly.mill.json');
  cutAfterCommitBegan(folder);
  expect(shell('millrace log Nightly.mill.json').stdout).toMatch(
    /Load: Started\.\n(.*\n)?Millrace stopped during this run\. It may have saved .*a\.csv\.out/,
  );
});

test('the log tells every error, and the summary the first turns that had one', () => {
  const { folder, shell } = terminal();
  writeCount(folder, 30, 1);
  const { stderr } = shell('millrace run Count.mill.json');
  expect(stderr.match(/Divide: Error: /g)).toHaveLength(30);
  expect(stderr).toContain('and 5 more with errors');
});

test('no password is printed, even one that the run has not yet taken for one', () => {
  const { folder, shell } = terminal({ MILLRACE_PARAMETER_OF_A_CHILD: 'from-outside' });
  writeTasks(folder, 'Child.mill.json', ({ edit, task }) => {
    edit.putParameter({ name: 'Key', type: unboundedText, value: null, sensitive: true });
    edit.putVariable({ name: 'Done', type: unboundedText, value: '' });
    task('expression', 'Work', { expression: '@Done = "yes"' });
  });
  writeTasks(folder, 'Main.mill.json', ({ edit, task }) => {
    edit.putParameter({ name: 'Token', type: unboundedText, value: null, sensitive: true });
    edit.putConnection({ name: 'Far', kind: 'sqlite', settings: { path: 'far.db' } });
    edit.putVariable({ name: 'Word', type: unboundedText, value: '' });
    edit.putVariable({ name: 'Short', type: dt('DT_WSTR', 3), value: '' });
    const make = task('expression', 'Make', { expression: '@Word = "made-" + "late"' });
    const say = task('expression', 'Say', {
      after: make,
      expression: '@Short = @Word + " from-outside"',
    });
    const bindings = [{ parameter: 'Key', variable: 'User::Word' }];
    const call = task('executePackage', 'Call', { package: 'Child.mill.json', bindings });
    edit.putConstraint({ from: say, to: call, outcome: 'failure' });
  });
  const far = 'Far=postgres://etl:p%40ssw0rd@127.0.0.1:1/dw';
  const { stderr } = shell(`millrace run Main.mill.json --set Token=typed-in --set Word=first --connection ${far}`);
  expect(stderr).toMatch(/Say: Error: .*\*\*\* \*\*\*/);
  expect(stderr).not.toMatch(/made-late|from-outside|typed-in|ssw0rd/);
  // The value that Make gave is not in the log, so a restart cannot simply pass over it.
  const command = "  millrace run Main.mill.json --set 'Token=***' --set 'Word=***' --connection 'Far=***' --resume";
  expect(commandsIn(stderr)).toEqual([`${command} --repeat Make`, `${command} --skip Make`]);
  expect(stderr).toContain('In place of ***, give Token, Word and Far as before.');
});
