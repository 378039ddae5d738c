import { newPackage, tasksAfter } from '@millrace/shared/document';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graphWithin, isMet, Scheduler } from './scheduler.ts';

const outcomes = fc.constantFrom('success', 'failure', 'completion');

/** Constraints lead from a lower number to a higher, and names are in another order. */
const packages = fc
  .record({
    tasks: fc.array(fc.record({ name: fc.nat(99), waitsFor: fc.constantFrom('all', 'any'), outcome: outcomes }), {
      minLength: 1,
      maxLength: 12,
      size: 'max',
    }),
    links: fc.array(
      fc.record({
        ends: fc.tuple(fc.nat(11), fc.nat(11)),
        outcome: outcomes,
        evaluation: fc.constantFrom('outcome', 'outcome', 'expression', 'both', 'either'),
        expression: fc.constantFrom('TRUE', 'FALSE'),
      }),
      { maxLength: 24, size: 'max' },
    ),
  })
  .map(({ tasks, links }) => {
    const joined = links.flatMap(({ ends, ...rest }) => {
      const [from, to] = ends.toSorted((a, b) => a - b);
      return from < to && to < tasks.length ? [[`${from}-${to}`, { from: `t${from}`, to: `t${to}`, ...rest }]] : [];
    });
    const named = tasks.map((task, index) => [
      `t${index}`,
      { ...task, kind: 'sequence', name: `${task.name} ${index}` },
    ]);
    return { ...newPackage(), tasks: Object.fromEntries(named), constraints: Object.fromEntries(joined) };
  });

/** SSIS's rules, stated without any notion of time. */
function rulesOf({ tasks, constraints }) {
  const holds = ({ from, outcome, evaluation, expression }) => {
    const [byOutcome, byExpression] = [
      outcome === 'completion' || outcome === tasks[from].outcome,
      expression === 'TRUE',
    ];
    const verdicts = {
      outcome: byOutcome,
      expression: byExpression,
      both: byOutcome && byExpression,
      either: byOutcome || byExpression,
    };
    return runs(from) && verdicts[evaluation];
  };
  const leadingTo = (id) => Object.values(constraints).filter(({ to }) => to === id);
  const isAllowed = (id, counts) =>
    leadingTo(id).length === 0 || leadingTo(id)[tasks[id].waitsFor === 'any' ? 'some' : 'every'](counts);
  const runs = (id) => isAllowed(id, holds);
  return { runs, isReady: (id, ended) => isAllowed(id, (each) => ended.includes(each.from) && holds(each)) };
}

/** Tasks end in the order that `draws` gives. `check` is called whenever the scheduler has nothing more to start. */
async function play(document, limit, draws, { haltAfter = Infinity, check = (_state) => {} } = {}) {
  const graph = graphWithin(document, undefined);
  const scheduler = new Scheduler(graph, limit);
  const [decisions, running, ended] = [[], [], []];
  for (;;) {
    const isHalted = ended.length >= haltAfter;
    const decision = scheduler.next({ isHalted });
    if (decision) {
      decisions.push({ ...decision, isHalted, ended: [...ended] });
      if (decision.verdict === 'start') running.push(decision.id);
      continue;
    }
    check({ running, ended });
    if (running.length === 0) return decisions;
    const [id] = running.splice(draws[ended.length] % running.length, 1);
    const { outcome } = document.tasks[id];
    const met = [];
    for (const each of graph.constraints.filter(({ from }) => from === id))
      if (await isMet(each, outcome, async (text) => text === 'TRUE')) met.push(each);
    scheduler.ended(id, outcome, met);
    ended.push(id);
  }
}

const limits = fc.integer({ min: 1, max: 6 });
const draws = fc.array(fc.nat(), { minLength: 12, maxLength: 12 });
const startsOf = (decisions) => decisions.filter(({ verdict }) => verdict === 'start');

test('whatever the timing, each task is decided once, and starts exactly if and as soon as the rules allow', () =>
  fc.assert(
    fc.asyncProperty(packages, limits, draws, async (document, limit, draws) => {
      const [ids, rules] = [Object.keys(document.tasks), rulesOf(document)];
      const check = ({ running, ended }) => {
        expect(running.length).toBeLessThanOrEqual(limit);
        const waiting = ids.filter((id) => ![...running, ...ended].includes(id) && rules.isReady(id, ended));
        if (running.length < limit) expect(waiting).toEqual([]);
      };
      const decisions = await play(document, limit, draws, { check });
      expect(decisions.map(({ id }) => id).sort()).toEqual(ids.toSorted());
      for (const { id, verdict, ended } of decisions) {
        expect(verdict).toBe(rules.runs(id) ? 'start' : 'skip');
        if (verdict === 'start') expect(rules.isReady(id, ended)).toBe(true);
      }
    }),
    { numRuns: 500 },
  ));

test('one at a time, a task comes after all that it waits for, even where any one would do', () =>
  fc.assert(
    fc.asyncProperty(packages, draws, async (document, draws) => {
      const order = (await play(document, 1, draws)).map(({ id }) => id);
      for (const { from, to } of Object.values(document.constraints))
        expect(order.indexOf(from)).toBeLessThan(order.indexOf(to));
    }),
  ));

test('once halted, it starts only what follows a task that failed', () =>
  fc.assert(
    fc.asyncProperty(packages, limits, draws, fc.nat(4), async (document, limit, draws, haltAfter) => {
      const decisions = await play(document, limit, draws, { haltAfter });
      expect(decisions).toHaveLength(Object.keys(document.tasks).length);
      for (const { id, ended } of startsOf(decisions).filter(({ isHalted }) => isHalted)) {
        const failed = ended.filter((each) => document.tasks[each].outcome === 'failure');
        expect(failed.some((each) => tasksAfter(Object.values(document.constraints), each).has(id))).toBe(true);
      }
    }),
    { numRuns: 300 },
  ));
