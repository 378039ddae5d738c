import { readFileSync } from 'node:fs';
import { parsePackage } from '@millrace/shared/document';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { RunnableFlow } from '../run-flow.ts';

const example = (path) => readFileSync(new URL(`../../../examples/${path}`, import.meta.url), 'utf8');
const [morning, noon] = ['2024-03-01 09:00:00', '2024-03-01 12:00:00'];

/** Runs the sample package on this file of notes, and gives the rows of the file that it writes. */
async function combineFile(csv) {
  const flow = new RunnableFlow(parsePackage(example('Combine notes.mill.json')).document);
  flow.write('data/notes.csv', csv);
  expect(flow.codes()).toEqual([]);
  expect((await flow.run({ capture: false })).error).toBeUndefined();
  const [header, ...rows] = parse(flow.read('output/combined-notes.csv'));
  expect(header).toEqual(['ShipToNumber', 'NoteDateTime', 'CombinedNote', 'User', 'Timestamp']);
  return rows;
}

const combine = (notes) =>
  combineFile(['ShipToNumber,NoteDateTime,Sequence,Note,User,Timestamp', ...notes, ''].join('\n'));

describe('the sample "Combine notes"', () => {
  it("joins each group's notes in sequence, with the user and time of its last row", async () => {
    expect(await combineFile(example('data/notes.csv'))).toEqual([
      [
        '1001',
        '2024-03-01 09:30:00',
        'Dock 4 is closed until Friday. Use dock 2 instead. Call ahead.',
        'jberg',
        '2024-03-01 09:34:51',
      ],
      ['1001', '2024-03-08 16:45:00', 'Dock 4 is open again.', 'jberg', '2024-03-08 16:45:09'],
      [
        '1002',
        '2024-03-04 14:10:00',
        'Leave parcels at the side gate, then ring twice.',
        'mlopez',
        '2024-03-04 14:11:20',
      ],
      ['1003', '2024-03-05 11:00:00', 'Pallets must be under 48" high.', 'tnguyen', '2024-03-05 11:02:37'],
    ]);
  });

  it('keeps a combined note of more than 4,000 characters whole', async () => {
    const parts = ['a', 'Ω', 'c'].map((letter) => letter.repeat(4000));
    const rows = await combine(parts.map((part, sequence) => [1, morning, sequence, part, 'u', noon]));
    expect(rows).toEqual([['1', morning, parts.join(''), 'u', noon]]);
  });

  it('counts NULL notes as empty', async () => {
    const notes = [
      [1, 1, 'a'],
      [1, 2, null],
      [1, 3, 'b'],
      [2, 1, null],
    ];
    const rows = await combine(notes.map(([shipTo, sequence, note]) => [shipTo, morning, sequence, note, 'u', noon]));
    expect(rows.map(([, , note]) => note)).toEqual(['ab', '']);
  });

  it('gives the last group, even when it is the only one', async () => {
    expect(await combine([[1, morning, 1, 'Only', 'u', noon]])).toEqual([['1', morning, 'Only', 'u', noon]]);
  });

  it('keeps groups whole that span batches', async () => {
    const sequences = [...Array(3001).keys()];
    const notes = sequences
      .toReversed()
      .flatMap((n) => [3, 1, 2].map((shipTo) => [shipTo, morning, n, `${n};`, `u${n}`, noon]));
    const whole = sequences.map((n) => `${n};`).join('');
    expect(await combine(notes)).toEqual(['1', '2', '3'].map((shipTo) => [shipTo, morning, whole, 'u3000', noon]));
  });

  it('gives no rows for no input', async () => {
    expect(await combine([])).toEqual([]);
  });
});
