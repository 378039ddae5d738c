import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { joinCommandLine, splitCommandLine } from '@millrace/shared/tasks';
import { unboundedText } from '@millrace/shared/types';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { validateFiles } from '../../src/preflight/validate-files.ts';
import { Workspace } from '../../src/workspace/index.ts';
import { builtProgram } from '../built-program.ts';
import { RunnablePackage } from './package.ts';

class Running extends RunnablePackage {
  forbidsPrograms = false;

  constructor(program, args = [], properties = {}) {
    super();
    for (const name of ['Out', 'Err']) this.variable(name, unboundedText, '');
    const outputs = { outputVariable: 'User::Out', errorVariable: 'User::Err' };
    this.process = this.task('executeProcess', 'Run', { program, arguments: args, ...outputs, ...properties });
  }

  scope = (options) => ({ ...super.scope(options), forbidsPrograms: this.forbidsPrograms });
  has = (path) => existsSync(join(this.folder, path));

  /** The run's error, how its last commit ended, and the two outputs. */
  async outcome(options = {}) {
    const found = {};
    const hear = (event) => {
      if (event.kind === 'assigned') found[this.document.variables[event.id].name] = event.value;
      if (/^(commit|undone)/.test(event.kind)) found.commit = event.kind;
    };
    const { error } = await this.start({ ...options, hear });
    return { ...found, error: error?.message };
  }
}

const shell = (script, properties = {}) => new Running('sh', ['-c', script], properties);

/** It starts a second process, which ignores a request to end, and notes that one's id. */
const lingering = 'trap "" TERM; sleep 600 & echo $! > id.tmp; mv id.tmp id; wait';
const patiently = { timeout: 30_000 };
const started = (pack) => vi.waitFor(() => pack.read('id').trim(), patiently);

function isRunning(id) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', id], { encoding: 'utf8' }).trim().startsWith('Z');
  } catch (error) {
    if (error.status === 1) return false;
    throw error;
  }
}

const expectEnded = (id) => vi.waitFor(() => expect(isRunning(id)).toBe(false), patiently);

describe('Execute Process', () => {
  it('gives the program its arguments as they are, its folder and its input', async () => {
    const args = ['a b', '$(touch x); *', '', '"q"', 'a\\b'];
    const script = 'printf "[%s]" "$@"; basename "$PWD"; cat; echo note >&2';
    const pack = new Running('sh', ['-c', script, 'sh', ...args], { workingFolder: 'a\\sub' });
    pack.write('a/sub/file', '');
    pack.variable('In', unboundedText, 'Größe\n');
    pack.edit.setTaskProperty(pack.process, 'inputVariable', 'User::In');
    const Out = `${args.map((each) => `[${each}]`).join('')}sub\nGröße`;
    expect(await pack.outcome({ confined: true })).toEqual({ Out, Err: 'note', commit: 'committed' });
  });

  it("splits an expression's text, and turns the backslashes of a path in it", async () => {
    const pack = new Running('./show.sh');
    pack.write('show.sh', '#!/bin/sh\nprintf "[%s]" "$@"');
    chmodSync(join(pack.folder, 'show.sh'), 0o755);
    pack.write('my files/a.csv', '');
    const line = String.raw`-t "my files\new.zip" \d+ x\y`;
    pack.edit.setPropertyExpression({ task: pack.process }, 'arguments', JSON.stringify(line));
    expect((await pack.outcome()).Out).toBe(String.raw`[-t][my files/new.zip][\d+][x\y]`);
  });

  it.each(['a" --delete "b', 'a\\" b', 'a b\\', '"', ''])('keeps %j within the quotes around it', async (name) => {
    const pack = new Running('printf');
    pack.variable('Name', unboundedText, name);
    pack.variable('Options', unboundedText, '-a "b c"');
    pack.variable('File', unboundedText, null, { expression: String.raw`"\"in\\" + @Name + "\""` });
    const line = String.raw`"[%s] " + @Options + " " + @File + (@Name == "x" ? "" : " --to=\"" + TRIM(@Name) + "\" z")`;
    pack.edit.setPropertyExpression({ task: pack.process }, 'arguments', line);
    expect((await pack.outcome()).Out).toBe(`[-a][b c][in\\${name}][--to=${name}][z]`);
  });

  it('leaves alone the quote marks that an expression escapes by itself', async () => {
    const pack = new Running('printf');
    pack.variable('Name', unboundedText, 'a "b"');
    const line = String.raw`"[%s] \"" + REPLACE(@Name, "\"", "\\\"") + "\""`;
    pack.edit.setPropertyExpression({ task: pack.process }, 'arguments', line);
    expect((await pack.outcome()).Out).toBe('[a "b"]');
  });

  it("hides Millrace's own variables from it", async () => {
    vi.stubEnv('MILLRACE_SECRET_DW', 'secret');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { Out } = await shell('env | cut -d= -f1').outcome();
    expect(Out).toMatch(/^PATH$/m);
    expect(Out).not.toMatch(/^MILLRACE_/m);
  });

  it('fails on another exit code, and may then be run again', async () => {
    expect(await shell('echo broken >&2; exit 3').outcome()).toMatchObject({
      error: expect.stringContaining('sh exited with 3, and success is 0. broken'),
      Err: 'broken',
      commit: 'undone',
    });
    for (const properties of [{ successCode: 3 }, { checksExitCode: false }])
      expect(await shell('exit 3', properties).outcome()).toMatchObject({ error: undefined, commit: 'committed' });
  });

  it('refuses to put part of a long output in its variable', async () => {
    const script = 'yes | head -c 3000000';
    expect((await shell(script).outcome()).error).toMatch(/more than the 1,000,000 characters/);
    expect((await shell(script, { outputVariable: '' }).outcome()).error).toBeUndefined();
  });

  it('does not wait for what the program leaves running', async () => {
    const { Out } = await shell('sleep 600 & echo $!').outcome();
    expect(isRunning(Out)).toBe(true);
    process.kill(Number(Out));
  });

  it('ends all that the program started at its timeout, and at a cancel', async () => {
    const late = shell(lingering, { timeout: 2 });
    const error = expect.stringMatching(/ended after 2 s/);
    expect(await late.outcome()).toEqual({ error, commit: 'committing' });
    await expectEnded(await started(late));

    const [pack, cancel] = [shell(lingering), new AbortController()];
    const run = pack.start({ signal: cancel.signal });
    const id = await started(pack);
    cancel.abort();
    expect((await run).status).toBe('cancelled');
    await expectEnded(id);
  });

  it("ends it too when the run's processes are killed", async () => {
    const pack = shell(lingering);
    pack.save('Main.mill.json');
    const options = { cwd: pack.folder, detached: true, stdio: 'ignore' } as const;
    const command = spawn(process.execPath, [builtProgram, 'run', 'Main.mill.json'], options);
    const id = await started(pack);
    const parentOf = (child) => execFileSync('ps', ['-o', 'ppid=', '-p', child], { encoding: 'utf8' }).trim();
    for (const each of new Set([Number(parentOf(parentOf(id))), command.pid])) process.kill(each, 'SIGKILL');
    await expectEnded(id);
  });

  it.each([
    ['C:\\Windows\\System32\\cmd.exe', /Windows's shell\. Name the program itself, or run sh/],
    ['load.BAT', /batch file\. Rewrite it/],
    ['C:\\Program Files\\7-Zip\\7z.exe', /Windows path\. .* such as 7z\./],
    ['no-such-program', /no program no-such-program on the PATH/],
  ])('refuses %s before anything runs', async (program, message) => {
    const pack = new Running(program);
    pack.link(pack.task('fileSystem', 'First', { operation: 'createFolder', source: 'made' }), pack.process);
    pack.edit.setPropertyExpression({ task: pack.process }, 'arguments', '@[User::Out]');
    expect((await pack.outcome()).error).toMatch(message);
    expect(pack.has('made')).toBe(false);
  });

  it.each([
    ['C:\\Tools\\7z.exe', ['warning']],
    ['cmd.exe', ['error']],
    ['no-such-program', []],
  ])('does not look for %s offline', async (program, severities) => {
    const pack = new Running(program);
    pack.save('Main.mill.json');
    const found = [];
    for await (const { diagnostics } of validateFiles([join(pack.folder, 'Main.mill.json')], { offline: true }))
      found.push(...diagnostics.map(({ severity }) => severity));
    expect(found).toEqual(severities);
  });

  it('says why a script that is there cannot be started', async () => {
    const pack = new Running('./load.sh');
    pack.write('load.sh', '#!/bin/sh\r\necho done\r\n');
    chmodSync(join(pack.folder, 'load.sh'), 0o755);
    expect((await pack.outcome()).error).toMatch(/load\.sh could not be started\. .*Windows line ends/);
  });

  it('may make the files that later tasks need', async () => {
    const pack = shell('mkdir new; echo 1 > new/a');
    pack.task('fileSystem', 'Copy', { after: pack.process, source: 'new/a', destination: 'b' });
    expect((await pack.outcome()).error).toBeUndefined();
    expect(pack.read('b')).toBe('1\n');
  });
});

describe('a server without --allow-programs', () => {
  it('is the default', () => {
    expect(new Workspace(new RunnablePackage().folder).scopeFor().forbidsPrograms).toBe(true);
  });

  it('runs nothing of a package that might come to a program, in a package that it calls', async () => {
    const [child, pack] = [shell('touch ran'), shell('touch ran')];
    child.folder = pack.folder;
    child.save('Child.mill.json');
    pack.forbidsPrograms = true;
    pack.edit.removeTask(pack.process);
    const first = pack.task('fileSystem', 'First', { operation: 'createFolder', source: 'made' });
    pack.link(first, pack.task('executePackage', 'Call', { package: 'Child.mill.json' }), { outcome: 'failure' });
    expect((await pack.outcome({ confined: true })).error).toMatch(/Run in Child\.mill\.json .*--allow-programs/);
    expect([pack.has('made'), pack.has('ran')]).toEqual([false, false]);
  });
});

describe('a command line', () => {
  it.each([
    ['"a b c" d  e', ['a b c', 'd', 'e']],
    [String.raw`"ab\"c" "\\" d`, ['ab"c', '\\', 'd']],
    [String.raw`a\\\b d"e f"g h`, [String.raw`a\\\b`, 'de fg', 'h']],
    [String.raw`a\\\"b c`, [String.raw`a\"b`, 'c']],
    [String.raw`a\\\\"b c" d`, [String.raw`a\\b c`, 'd']],
    ['a"b"" c d', ['ab" c d']],
    ['"" \'a b\'', ['', "'a", "b'"]],
  ])('%s is split as Windows does', (line, args) => {
    expect(splitCommandLine(line)).toEqual(args);
  });

  it('gives back any arguments that it was joined from', () => {
    const extend = (texts) => texts.flatMap((text) => [...'a "\\'].map((letter) => text + letter));
    let texts = [''];
    for (let length = 0; length < 5; length++, texts = extend(texts))
      for (const text of texts) expect(splitCommandLine(joinCommandLine([text, text]))).toEqual([text, text]);
  });
});
