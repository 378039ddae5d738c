import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dt, unboundedText } from '@millrace/shared/types';
import { describe, expect, test } from 'vitest';
import { openPackage } from '../../src/ssis/open-package.ts';
import { RunnablePackage } from '../tasks/package.ts';
import { ConfiguredPackage, dtsConfig, ofConnection } from './fixtures.ts';

function set(pack, owner, expressions) {
  for (const [property, text] of Object.entries(expressions)) pack.edit.setPropertyExpression(owner, property, text);
}

describe('common settings', () => {
  function failing() {
    const pack = new ConfiguredPackage();
    return {
      pack,
      task: pack.task('executeSql', 'Broken', { connection: pack.db, sql: 'INSERT INTO gone VALUES (1)' }),
    };
  }

  test("the package's error limit follows --set", async () => {
    const { pack } = failing();
    set(pack, { package: true }, { maxErrors: '@Limit' });
    expect([(await pack.start()).status, (await pack.start({ set: { Limit: '2' } })).status]).toEqual([
      'failed',
      'succeeded',
    ]);
  });

  test("an outcome is forced by SSIS's number, and -1 forces none", async () => {
    const { pack, task } = failing();
    set(pack, { task }, { forcedOutcome: '@Limit' });
    const runWith = (Limit) => pack.start({ set: { Limit } });
    expect((await runWith('0')).status).toBe('succeeded');
    expect((await runWith('-1')).error.message).toContain('no such table');
    expect((await runWith('7')).error.message).toContain('Give one of default (-1), success (0)');
  });

  test('the checkpoint file is the one that an expression names', async () => {
    const { pack } = failing();
    set(pack, { package: true }, { checkpointFile: '@Region + ".chk"', saveCheckpoints: 'true' });
    await pack.start({ set: { Region: 'EU' } });
    expect(existsSync(join(pack.folder, 'EU.chk'))).toBe(true);
  });

  test('a task and a package go by the names that expressions give', async () => {
    const pack = new ConfiguredPackage();
    const task = pack.task('expression', 'Plain', {
      expression: '@Region = @[System::PackageName] + @[System::TaskName]',
    });
    set(pack, { task }, { name: '" turn " + (DT_WSTR,5)@Limit' });
    set(pack, { package: true }, { name: '"Nightly"' });
    expect((await pack.start()).variables['User::Region']).toBe('Nightly turn 1');
  });

  test("a loop's condition is given as text, and not as its outcome", async () => {
    const pack = new ConfiguredPackage();
    const task = pack.task('forLoop', 'Loop', { condition: 'false', step: '@Limit = @Limit + 1' });
    set(pack, { task }, { condition: '"@Limit < " + @Region' });
    expect((await pack.start({ set: { Region: '4' } })).variables['User::Limit']).toBe('4');
    set(pack, { task }, { condition: '@Limit < 4' });
    expect((await pack.start()).error.message).toContain('must give the text of an expression');
  });

  test('a connection is chosen by name, unless a task could change the choice', async () => {
    const pack = new ConfiguredPackage();
    pack.edit.putConnection({ name: 'Live', kind: 'sqlite', settings: { path: 'prod.sqlite' } });
    set(pack, { task: pack.note }, { connection: '@Region' });
    await pack.start({ set: { Region: 'Live' } });
    expect(pack.seen()).toEqual({ dev: [], prod: ['Live'] });
    pack.task('expression', 'Change', { expression: '@Region = "Db"' });
    expect((await pack.start()).error.message).toContain('decided before the first task');
  });
});

describe("a file's layout", () => {
  async function copier() {
    const pack = new RunnablePackage();
    pack.task('dataFlow', 'Flow');
    const [from, to] = [pack.file('in.csv', 'name,city\nann,Rome\n'), pack.file('out.csv')];
    const source = await pack.discover(pack.add('flatFileSource', { connection: from, header: true, delimiter: ',' }));
    await pack.after(source, 'flatFileDestination', { connection: to });
    return { pack, from, to };
  }

  test('is set on its connection, for the components that use it', async () => {
    const { pack, from, to } = await copier();
    pack.write('in.csv', Buffer.from("title|name,city|'Zo\xeb, B',K\xf6ln|", 'latin1'));
    set(
      pack,
      { connection: from },
      { rowDelimiter: '"{|}"', qualifier: `"'"`, codePage: '1252', headerRowsToSkip: '1' },
    );
    set(pack, { connection: to }, { rowDelimiter: '"_x000D__x000A_"', header: 'false' });
    expect((await pack.start()).error).toBeUndefined();
    expect(pack.read('out.csv')).toBe('"Zoë, B",Köln\r\n');
  });

  test('stays when --connection names another file', async () => {
    const { pack, to } = await copier();
    set(pack, { connection: to }, { path: '"computed.csv"', header: 'false' });
    pack.save('Main.mill.json');
    const { document } = await openPackage(join(pack.folder, 'Main.mill.json'), { 'out.csv': 'typed.csv' });
    expect(document.connections[to].propertyExpressions).toEqual({ header: 'false' });
  });

  test('is set by a configuration too, where a blank delimiter changes nothing', async () => {
    const { pack } = await copier();
    const values = { RowDelimiter: '', ColumnNamesInFirstDataRow: '0', Unicode: '-1' };
    pack.write(
      'a.dtsConfig',
      dtsConfig(
        Object.fromEntries(Object.entries(values).map(([name, value]) => [ofConnection('out.csv', name), value])),
      ),
    );
    pack.edit.setConfigurations({ configurations: [{ name: 'A', kind: 'file', source: 'a.dtsConfig' }] });
    await pack.start();
    expect(pack.read('out.csv', 'utf16le')).toBe('\ufeffann,Rome\n');
  });

  test('is refused where the header would end otherwise than the rows', async () => {
    const { pack, to } = await copier();
    set(pack, { connection: to }, { headerRowDelimiter: '";"' });
    expect((await pack.start()).error.message).toContain('ends header rows with ";"');
  });
});

test("an expression or a configuration gives a derived column's own expression", async () => {
  const pack = new RunnablePackage();
  pack.task('dataFlow', 'Flow');
  pack.variable('Rule', unboundedText, 'a * 2');
  const derived = pack.after(pack.rows({ a: dt('DT_I4'), b: dt('DT_I4') }, [[1, 10]]), 'derivedColumn');
  derived.output('Output').addColumn({ name: 'total', expression: 'a' });
  pack.after(derived, 'flatFileDestination', { connection: pack.file('out.csv') });
  const path = '\\Package\\Flow.Properties[[Derived Column].[Derived Column Output].[total].[FriendlyExpression]]';
  pack.write('a.dtsConfig', dtsConfig({ [path]: 'b - a' }));
  pack.edit.setConfigurations({ configurations: [{ name: 'A', kind: 'file', source: 'a.dtsConfig' }] });
  expect((await pack.start()).error).toBeUndefined();
  expect(pack.read('out.csv')).toBe('a,b,total\n1,10,9\n');
  set(pack, { component: derived.id }, { 'total.expression': '@Rule' });
  await pack.start({ set: { Rule: 'a + b' } });
  expect(pack.read('out.csv')).toBe('a,b,total\n1,10,11\n');
});
