import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { afterAll, describe, expect, it } from 'vitest';
import { rowStreamOf } from '../rows/row-stream.ts';
import { openWorkbench } from './open-workbench.ts';
import { quoteName, quoteText } from './sql.ts';

const workbench = await openWorkbench();
afterAll(() => workbench.close());

async function roundTrip(rows, names) {
  const select = await workbench.receive(rowStreamOf(rows), names);
  const sent = [];
  for await (const batch of (await workbench.send(select)).batches()) sent.push(...batch);
  return { queried: await workbench.query(select), sent };
}

describe('a workbench', () => {
  const awkward = ['\uFEFFa', null, '', ' ', '"', 'a,b', 'a\nb', 'a\r\nb', '\r', '\\.', '#', 'a\0b', '李', null, null];

  it.each([
    ['one column, where a NULL is an empty line', awkward.map((value) => [value]), ['a']],
    ['nothing but NULLs', [[null], [null]], ['a']],
    ['two columns', awkward.map((value) => [value, value]), ['a', 'b"c']],
    ['no rows', [], ['a']],
    ['a value of 40 MB', [['x'], ['line\n'.repeat(8_000_000)], ['y']], ['a']],
  ])('takes in and hands out %s unchanged', async (_, rows, names) => {
    expect(await roundTrip(rows, names)).toEqual({ queried: rows, sent: rows });
  });

  it('quotes any text and any name', async () => {
    const text = `it's \0 "x"`;
    expect(await workbench.query(`SELECT ${quoteText(text)} AS ${quoteName('a"b')}, 1.50`)).toEqual([[text, '1.50']]);
  });

  it('undoes a statement whose proof fails, whether it has ended or not', async () => {
    await workbench.runPending('CREATE TABLE kept AS SELECT 1 AS n', Promise.resolve());
    for (const rows of [1, 1e12]) {
      const proof = setTimeout(50).then(() => Promise.reject(new Error('Unproven')));
      const inserting = workbench.runPending(
        `INSERT INTO kept SELECT sum(range % 2) FROM range(${BigInt(rows)})`,
        proof,
      );
      await expect(inserting).rejects.toThrow('Unproven');
    }
    expect(await workbench.query('FROM kept')).toEqual([['1']]);
  });

  describe('stops a statement that has not yet begun', () => {
    const endless = 'CREATE TABLE endless AS SELECT sum(range % 2) FROM range(1000000000000)';

    it.each([
      [
        'when its proof has failed',
        (other) => other.runPending(endless, Promise.reject(new Error('Unproven'))),
        'Unproven',
      ],
      ['when it is interrupted', (other) => Promise.all([other.run(endless), other.interrupt()]), /interrupt/i],
    ])('%s', async (_, start, reason) => {
      for (let round = 0; round < 20; round++) {
        const other = await workbench.openSibling();
        await expect(start(other)).rejects.toThrow(reason);
        await other.close();
      }
    });
  });

  it('keeps rows in order under a long IN list', async () => {
    await workbench.run('CREATE TABLE many AS SELECT range AS n, range % 11 AS kind FROM range(500000)');
    const rows = await workbench.send('SELECT CAST(n AS VARCHAR) FROM many WHERE kind IN (0, 1, 2, 3, 4, 6, 7, 9)');
    const sent = [];
    for await (const batch of rows.batches()) for (const [n] of batch) sent.push(Number(n));
    expect(sent.findIndex((n, at) => n < sent[at - 1])).toBe(-1);
  });

  it('works in UTC, and installs no extensions', async () => {
    const settings = "SELECT current_setting('TimeZone'), current_setting('autoinstall_known_extensions')";
    expect(await workbench.query(settings)).toEqual([['UTC', 'false']]);
  });

  it('removes its folder when closed', async () => {
    const other = await openWorkbench();
    await other.close();
    expect(existsSync(other.scratch.folder)).toBe(false);
  });

  it('refuses a memory limit that is no size', async () => {
    await expect(openWorkbench({ memoryLimit: 'lots' })).rejects.toThrow('"lots" is not a memory size');
  });
});
