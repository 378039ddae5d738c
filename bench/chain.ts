import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from '@millrace/shared/document';
import { dt } from '@millrace/shared/types';
import { described, Flow } from '../shared/test/flow.ts';
import { type BenchOptions, emptyFolder, millrace, report, takeTurns, timeCommand } from './measure.ts';

const lengths = [1, 10, 25, 50, 100];

/** Each link adds a column that is the last one plus 1, with a check for overflow. The last is written. */
function chainPackage(length: number): string {
  const flow = new Flow();
  const file = (path: string): string => flow.edit.putConnection({ name: path, kind: 'file', settings: { path } });
  const layout = { delimiter: ',', header: true, skipRows: 0 };
  let last = flow.add('flatFileSource', { connection: file('numbers.csv'), ...layout });
  const number = { type: dt('DT_I4'), typeIsAssumed: true };
  last.reinitializeMetadata(described({ n0: number, spare: number }));
  for (let link = 1; link <= length; link++) {
    last = flow.after(last, 'derivedColumn');
    last.output('Output').addColumn({ name: `n${link}`, expression: `n${link - 1} + 1` });
  }
  const input = flow.after(last, 'flatFileDestination', { connection: file(`${length}.csv`) }).input('Input');
  for (const { id } of input.externalColumns.slice(0, -1)) input.removeExternalColumn(id);
  return serialize(flow.document);
}

export function chainOfDerivedColumns({ rows, rounds }: BenchOptions): void {
  const folder = emptyFolder('chain');
  const numbers = (from: number): string =>
    `n${from}\n${Array.from({ length: rows }, (_, n) => n + from).join('\n')}\n`;
  // A file of one column is read record by record, which would hide the chain's own time.
  writeFileSync(join(folder, 'numbers.csv'), numbers(0).replaceAll('\n', ',0\n').replace(',0', ',spare'));
  const runs = lengths.map((length) => {
    const file = join(folder, `${length}.mill.json`);
    writeFileSync(file, chainPackage(length));
    return () => timeCommand([...millrace, 'run', file]);
  });

  const times = takeTurns(rounds, runs);
  for (const [index, length] of lengths.entries()) {
    if (readFileSync(join(folder, `${length}.csv`), 'utf8') !== numbers(length))
      throw new Error(`The chain of ${length} is wrong.`);
    report(`A chain of ${length}`, `${times[index]?.toFixed(2)} s`);
  }
  const timeOf = (length: number): number => times[lengths.indexOf(length)] ?? Number.NaN;
  const ratio = timeOf(100) / timeOf(10);
  report('100 against 10', `${ratio.toFixed(1)}×`, { text: 'at most 10×', isMet: ratio <= 10 });
  const perLink = (from: number, to: number): string =>
    `${((1000 * (timeOf(to) - timeOf(from))) / (to - from)).toFixed(0)} ms`;
  report('Each further link', `${perLink(1, 50)} up to 50, and ${perLink(50, 100)} up to 100`);
}
