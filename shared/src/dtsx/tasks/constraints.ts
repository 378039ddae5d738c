import { type Id, sortedEntries } from '../../document/index.ts';
import { dtsidOf } from '../carry/foreign.ts';
import { keyed } from '../carry/references.ts';
import type { PackageReader } from '../package-reader.ts';
import type { PackageWriter } from '../package-writer.ts';
import { nameFor } from '../settings.ts';
import { dts, dtsAttribute, findAll, isTrue, type XmlElement } from '../xml/element.ts';

const outcomes = { success: 0, failure: 1, completion: 2 };
const evaluations = { expression: 1, outcome: 2, both: 3, either: 4 };

export function readConstraints(reader: PackageReader, container: XmlElement): void {
  const { tasks, constraints } = reader.document;
  const reached = new Set<Id>();
  for (const xml of findAll(container, 'PrecedenceConstraints/PrecedenceConstraint')) {
    const [from = '', to = ''] = [reader.idAt(dtsAttribute(xml, 'From')), reader.idAt(dtsAttribute(xml, 'To'))];
    const follower = tasks[to];
    if (!tasks[from] || !follower) continue;
    const evaluation = nameFor(evaluations, dtsAttribute(xml, 'EvalOp')) ?? 'outcome';
    constraints[reader.identify(xml)] = {
      from,
      to,
      outcome: nameFor(outcomes, dtsAttribute(xml, 'Value')) ?? 'success',
      ...(evaluation !== 'outcome' && { evaluation, expression: dtsAttribute(xml, 'Expression') }),
    };
    // SSIS keeps this on each constraint, and the same on all that lead to one task.
    if (!reached.has(to) && !isTrue(dtsAttribute(xml, 'LogicalAnd'))) follower.waitsFor = 'any';
    reached.add(to);
  }
}

export function writeConstraints({ document }: PackageWriter, parent: Id | undefined): XmlElement {
  const own = sortedEntries(document.constraints).filter(([, { from, to }]) =>
    [from, to].every((id) => id in document.tasks && document.tasks[id]?.parent === parent),
  );
  const elements = own.map(([id, constraint]) => {
    const { from, to, outcome, evaluation = 'outcome', expression } = constraint;
    const attributes = {
      CreationName: '',
      DTSID: dtsidOf(id, constraint),
      EvalOp: evaluation !== 'outcome' && evaluations[evaluation],
      Expression: evaluation !== 'outcome' && expression,
      From: from,
      LogicalAnd: document.tasks[to]?.waitsFor !== 'any' && 'True',
      // Named after its id, so that an imported name stays whatever is added or removed beside it.
      ObjectName: `Constraint ${id.slice(-6)}`,
      To: to,
      Value: outcomes[outcome] || undefined,
    };
    return keyed(dts('PrecedenceConstraint', attributes), id, constraint);
  });
  return dts('PrecedenceConstraints', {}, elements);
}
