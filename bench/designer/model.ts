import { analyze, createEnvironment } from '@millrace/shared/analysis';
import { graphOf, type Id, type PackageDocument, type Task } from '@millrace/shared/document';
import { type Command, transact } from '@millrace/shared/editing';
import { dt } from '@millrace/shared/types';
import { described } from '../../shared/test/flow.ts';
import { report } from '../measure.ts';
import { type LargeFlow, largeFlow, typesOf } from './flows.ts';
import { percentile95, reportTimes } from './percentile.ts';

const rounds = 100;

function timed(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Each edit builds on the last, as in the designer, and is timed from its command to its diagnostics. */
function timeEdits({ document: start }: LargeFlow, edits: readonly Command<unknown>[]): number[] {
  const environment = createEnvironment();
  let document = start;
  analyze(document, environment);
  return edits.map((command) =>
    timed(() => {
      const before = document;
      document = transact(document, environment, command).document;
      if (document === before) throw new Error('An edit changed nothing.');
      analyze(document, environment);
    }),
  );
}

/** Expressions, names, mappings and positions, on components all along the flow. */
function everydayEdits({ document, flowId }: LargeFlow): Command<unknown>[] {
  const flow = document.tasks[flowId] as Task;
  const ofKind = (kind: string): Id[] => graphOf(flow).order.filter((id) => flow.components[id]?.kind === kind);
  const [splits, sorts, destinations] = ['conditionalSplit', 'sort', 'databaseDestination'].map(ofKind) as [
    Id[],
    Id[],
    Id[],
  ];
  return splits.flatMap((split, index): Command<unknown>[] => [
    (edit) => edit.component(split).output('Negative').setExpression(`c0 < ${index} || c4 > 9`),
    (edit) => edit.renameComponent(split, `Split ${index}`),
    (edit) => {
      const input = edit.component(destinations[index] ?? '').input('Input');
      input.unmap(input.externalColumns[index]?.id ?? '');
    },
    (edit) => edit.component(sorts[index] ?? '').setComponentProperty('eliminateDuplicates', true),
    (edit) => edit.place(split, { x: -400, y: index }),
  ]);
}

/** The source is read again, and a column that reaches every component has a new length. */
const sourceEdits = ({ sourceId }: LargeFlow, width: number): Command[] =>
  Array.from({ length: rounds }, (_, round) => {
    const description = described({ ...typesOf(width), c1: dt('DT_WSTR', 51 + round) });
    return (edit) => edit.component(sourceId).reinitializeMetadata(description);
  });

/** Of a copy, about which nothing can have been remembered. */
function timeAnalysis(document: PackageDocument): number {
  const copy = structuredClone(document);
  return timed(() => analyze(copy, createEnvironment()));
}

export function measureModel(size: number, width: number): void {
  const flow = largeFlow(size, width);
  const errors = analyze(flow.document, createEnvironment()).diagnostics.filter(({ severity }) => severity === 'error');
  if (errors[0]) throw new Error(`The flow is not valid: ${errors[0].message}`);
  reportTimes('An edit, to its diagnostics', timeEdits(flow, everydayEdits(flow)), 16);
  reportTimes('A source column, to diagnostics', timeEdits(flow, sourceEdits(flow, width)), 50);

  const tenTimes = largeFlow(10 * size, width);
  const turns = Array.from({ length: 20 }, () => [flow, tenTimes].map(({ document }) => timeAnalysis(document)));
  const [small = [], large = []] = [0, 1].map((index) => turns.map((turn) => turn[index] ?? Number.NaN));
  reportTimes(`Analysing ${size} components afresh`, small);
  reportTimes(`Analysing ${10 * size} components afresh`, large);
  const ratio = percentile95(large) / percentile95(small);
  report('Ten times the components', `${ratio.toFixed(1)}×`, { text: 'at most 12×', isMet: ratio <= 12 });
}
