import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { unboundedText } from '@millrace/shared/types';
import { expect, test } from 'vitest';
import { formatOf } from '../../src/formats/index.ts';
import { withWorkbench } from '../../src/formats/with-workbench.ts';
import { rowStreamFromBatches } from '../../src/rows/row-stream.ts';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const [rowCount, rowLength] = [12_000, 1024];

/** The same rows, while noting how much memory is live after every 3,000 of them. */
const measured = (rows, readings) =>
  rowStreamFromBatches(async function* () {
    let seen = 0;
    for await (const batch of rows.batches()) {
      seen += batch.length;
      if (seen >= 3000 * readings.length) {
        collectGarbage();
        readings.push(process.memoryUsage().heapUsed);
      }
      yield batch;
    }
  });

test.each([
  ['flatFile', { qualifyAll: true }],
  ['json', { format: 'lines' }],
  ['json', { format: 'array' }],
  ['excel', {}],
])('%s %j is written and read without holding its rows in memory', async (name, layout) => {
  const format = await formatOf(name);
  const fields = [{ name: 'text', type: unboundedText }];
  const [written, read] = [[], []];
  await withWorkbench(async (real) => {
    const workbench = {
      ...real,
      send: async (select) => measured(await real.send(select), written),
      receive: (rows, names) => real.receive(measured(rows, read), names),
    };
    const path = real.tempFile('data');
    const select = `SELECT repeat(md5(n::VARCHAR), ${rowLength / 32}) AS f0 FROM range(${rowCount}) AS numbers(n)`;
    await format.write({ path, tempPath: path, layout, fields, select, workbench });
    const stage = async (records) =>
      expect(await real.query(`SELECT count(*) FROM (${records})`)).toEqual([[`${rowCount}`]]);
    await format.read({ path, layout: {}, fields, workbench, needsRaw: true, stage });
  });
  for (const readings of [written, read]) {
    expect(readings.length).toBeGreaterThan(3);
    expect(readings.at(-1) - readings[0]).toBeLessThan((rowCount * rowLength) / 4);
  }
});
