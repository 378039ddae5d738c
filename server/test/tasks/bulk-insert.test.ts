import { expect, test } from 'vitest';
import { onDatabases, onEveryDatabase } from '../connectors/targets.ts';
import { RunnablePackage } from './package.ts';

function loading(target, { table }, text, properties = {}, parts = {}) {
  const pack = new RunnablePackage(parts);
  const settings = { connection: pack.connect(target), table, file: pack.file('in.txt', text), ...properties };
  return Object.assign(pack, { load: pack.task('bulkInsert', 'Load', settings) });
}

onEveryDatabase((target) => {
  const orders = () => target.table(`id int PRIMARY KEY, name ${target.sql.text}(5), price decimal(5, 2), day date`);

  test("a file's values go into the columns in order, from the first row to the last", async () => {
    const table = await orders();
    const text = 'id;name;price;day\r\n1;Größe;1.25;2024-02-29\r\n2;"a;b";;\r\n3;c;1;2024-01-01\r\n"Total';
    const properties = { delimiter: ';', encoding: 'windows-1252', firstRow: 2, lastRow: 3 };
    const run = await loading(target, table, Buffer.from(text, 'latin1'), properties).start({
      confined: !target.folder,
    });
    expect([run.error, Object.values(run.tasks)[0].message]).toEqual([undefined, `2 rows into ${table.table.name}`]);
    expect(await target.rows(table)).toEqual([
      ['1', 'Größe', '1.25', '2024-02-29'],
      ['2', 'a;b', null, null],
    ]);
  });

  test.for([
    ['x,b,1,', /line 2 of in\.txt, column id, value "x"/],
    ['2,too long,1,', /line 2 of in\.txt, column name/],
    ['2,b', /line 2 of in\.txt.* 2 values instead of 4\. It needs one for each column/],
    ['1,b,1,', /line 2 of in\.txt/],
  ])('one bad row leaves the table as it was: %s', async ([line, message]) => {
    const table = await orders();
    expect((await loading(target, table, `1,a,1,\n${line}\n3,c,1,\n`).start()).error.message).toMatch(message);
    expect(await target.rows(table)).toEqual([]);
  });

  test('bad rows of every kind count together against the limit', async () => {
    const [table, text] = [await orders(), '1,a,1,\nx,b,1,\n2\n1,d,1,\n5,e,1,\n'];
    const refused = await loading(target, table, text, { maxBadRows: 2 }).start();
    expect(refused.error.message).toMatch(/allows 2 bad rows, and found 3/);
    expect(await target.rows(table)).toEqual([]);
    const messages = [];
    const hear = ({ kind, message }) => kind === 'message' && messages.push(message);
    expect((await loading(target, table, text, { maxBadRows: 3 }).start({ hear })).error).toBeUndefined();
    expect(messages).toContainEqual(expect.stringMatching(/left out 3 bad rows\. On /));
    expect((await target.rows(table)).map(([id]) => id)).toEqual(['1', '5']);
  });

  test('identities and defaults are used unless the file is to keep its own', async () => {
    const columns = `id ${target.sql.identity}, n int DEFAULT 7, twice ${target.sql.computed('n * 2')}`;
    const [kept, replaced] = [await target.table(columns), await target.table(columns)];
    await loading(target, kept, '40,,\n').start();
    await loading(target, replaced, '40,,0\n', { keepIdentity: false, keepNulls: false }).start();
    expect([await target.rows(kept), await target.rows(replaced)]).toEqual([[['40', null, null]], [['1', '7', '14']]]);
  });

  test('committed batches stay after a failure, but not in a transaction', async () => {
    const text = '1,a,1,\n2,b,1,\n3,c,1,\n3,d,1,\n';
    const [alone, within] = [await orders(), await orders()];
    expect((await loading(target, alone, text, { batchSize: 2 }).start()).status).toBe('failed');
    const pack = loading(target, within, '1,a,1,\n', { batchSize: 1 }, { transaction: 'required' });
    pack.task('bulkInsert', 'Again', {
      ...pack.document.tasks[pack.load].properties,
      after: pack.load,
      connection: pack.document.tasks[pack.load].connection,
    });
    expect((await pack.start()).states).toEqual({ Load: 'succeeded', Again: 'failed' });
    expect([(await target.rows(alone)).length, await target.rows(within)]).toEqual([2, []]);
  });
});

onDatabases(['sqlite'], (target) => {
  test('as in SSIS, dates may be American, decimals are rounded, and the last column takes the rest', async () => {
    const table = await target.table('day date, price decimal(5, 2), note text');
    await loading(target, table, '12/31/2024,7.899,"a",b\n', { conversion: 'cast', qualifier: '' }).start();
    expect(await target.rows(table)).toEqual([['2024-12-31', '7.9', '"a",b']]);
  });

  test.for([
    ['OEM', '9b8e', '¢Ä'],
    ['850', '9b8e', 'øÄ'],
    ['RAW', '80c4', '€Ä'],
  ])('it reads the code page %s', async ([codePage, bytes, text]) => {
    const table = await target.table('note text');
    const pack = loading(target, table, Buffer.from(bytes, 'hex'));
    pack.edit.setPropertyExpression({ task: pack.load }, 'encoding', `"${codePage}"`);
    expect([(await pack.start()).error, await target.rows(table)]).toEqual([undefined, [[text]]]);
  });

  test('an empty file loads no rows', async () => {
    for (const text of ['', 'id\n'])
      expect(
        (await loading(target, await target.table('id int'), text, { firstRow: 2 }).start()).error,
      ).toBeUndefined();
  });

  test('a missing table or file stops the run before it starts, unless an earlier task may make it', async () => {
    const pack = loading(target, { table: { name: 'later' } }, '1\n');
    expect((await pack.start()).error.message).toMatch(/nothing was run[\s\S]*later/);
    const { connection } = pack.document.tasks[pack.load];
    pack.link(pack.task('executeSql', 'Create', { connection, sql: 'CREATE TABLE later (id int)' }), pack.load);
    pack.edit.setTaskProperty(pack.load, 'file', pack.file('copy.txt'));
    expect((await pack.start()).error.message).toMatch(/nothing was run[\s\S]*no file copy\.txt/);
    pack.link(pack.task('fileSystem', 'Copy', { source: 'in.txt', destination: 'copy.txt' }), pack.load);
    expect((await pack.start()).error).toBeUndefined();
    expect(await target.rows({ sql: 'later' })).toEqual([['1']]);
  });
});
