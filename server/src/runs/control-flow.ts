import { setImmediate } from 'node:timers/promises';
import { type Formula, setBy } from '@millrace/shared/analysis';
import { type Constraint, type Id, type PackageDocument, remembered } from '@millrace/shared/document';
import type { Outcome } from '@millrace/shared/runs';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import { messageOf } from '../user-error.ts';
import { answerOrThrow } from '../variables/answers.ts';
import { execute, reportError, type Work } from './execute.ts';
import type { Frame, Position } from './frame.ts';
import { performTask } from './perform-task.ts';
import { type Graph, graphWithin, isMet, Scheduler } from './scheduler.ts';

const graphsIn = remembered((_: PackageDocument) => new Map<Id | undefined, Graph>());

function graphOf({ run: { document }, id }: Frame): Graph {
  const graphs = graphsIn(document);
  const graph = graphs.get(id) ?? graphWithin(document, id);
  graphs.set(id, graph);
  return graph;
}

/** Gives the frame the settings, common to all tasks, that expressions decide. One that is disabled needs no others. */
async function evaluateSettings(frame: Frame, id: Id): Promise<void> {
  const { evaluator } = frame.run;
  const { shape } = taskDefinitionOf(frame.task?.kind ?? '').properties;
  const formulas = evaluator.formulas.of({ task: id }).filter(({ property = '' }) => !(property in shape));
  async function apply(formula: Formula): Promise<void> {
    const { answer } = await answerOrThrow(formula, evaluator);
    frame.settings = { ...frame.settings, ...setBy([{ ...formula, answer }]) };
  }
  const disabling = formulas.find(({ property }) => property === 'disabled');
  if (disabling) await apply(disabling);
  if (frame.settings.disabled) return;
  for (const formula of formulas) if (formula !== disabling) await apply(formula);
}

/** Runs a task, container or event handler, unless it is disabled or an earlier run has finished it. */
export async function runTask(frame: Frame): Promise<Outcome> {
  const { run, emit, name, id = '' } = frame;
  run.signal.throwIfAborted();
  const done = frame.checkpoint?.done;
  if (done && run.evaluator.store.restore(done)) {
    emit.event({ kind: 'passed', name, state: 'restored' });
    return done.outcome;
  }
  run.evaluator.taskStarts(id);
  const [settings] = await Promise.allSettled([evaluateSettings(frame, id)]);
  if (settings.status === 'fulfilled' && frame.settings.disabled) {
    emit.event({ kind: 'passed', name, state: 'disabled' });
    return 'success';
  }
  run.evaluator.taskStarts(id, frame.name);
  frame.parent?.children.add(frame);
  // An expression that failed fails the task, with all the events of any other failure.
  const work: Work = () => (settings.status === 'fulfilled' ? performTask(frame) : Promise.reject(settings.reason));
  return execute(frame, work).finally(() => frame.parent?.children.delete(frame));
}

/** Decided as the task ends, and not when the next is due, since other tasks may change the variables before then. */
async function constraintsMet(container: Frame, frame: Frame, outcome: Outcome): Promise<Constraint[]> {
  const { document, evaluator } = container.run;
  async function holds(expression: string): Promise<boolean> {
    const answer = frame.checkpoint?.answers?.[expression] ?? (await evaluator.holds(expression, container.id));
    frame.emit.event({ kind: 'answered', expression, holds: answer });
    return answer;
  }
  const met: Constraint[] = [];
  for (const constraint of graphOf(container).constraints.filter(({ from }) => from === frame.id)) {
    try {
      if (await isMet(constraint, outcome, holds)) met.push(constraint);
    } catch (error) {
      const route = `from ${frame.name} to ${document.tasks[constraint.to]?.name}`;
      await reportError(container, {
        message: `The constraint ${route} failed: ${messageOf(error)}`,
        taskId: constraint.to,
      });
    }
  }
  return met;
}

/** Runs the tasks of a package or container once, as their constraints allow. Only a cancel is thrown. */
export async function runChildren(container: Frame, position: Position = container): Promise<undefined> {
  const { slots, signal } = container.run;
  // Yield to the event loop, or a loop with no I/O could never be cancelled.
  await setImmediate();
  signal.throwIfAborted();
  const scheduler = new Scheduler(graphOf(container), slots.concurrency);
  const running = new Set<Promise<void>>();

  function passOver({ emit, name }: Frame, verdict: 'skip' | 'drop'): undefined {
    emit.event({ kind: 'passed', name, state: 'skipped' });
    if (verdict === 'drop') container.fatalError ??= container.haltedBy;
  }

  async function runInTurn(frame: Frame, id: Id): Promise<void> {
    const start = async (): Promise<Outcome | undefined> =>
      container.haltedBy && scheduler.withdraw(id) ? passOver(frame, 'drop') : runTask(frame);
    // A handler works for the task that raised its event, which has a slot already.
    const needsSlot = !frame.isContainer && !frame.isWithinHandler;
    const outcome = await (needsSlot ? slots(start) : start());
    if (outcome) scheduler.ended(id, outcome, await constraintsMet(container, frame, outcome));
  }

  try {
    for (;;) {
      const decision = scheduler.next({ isHalted: container.haltedBy !== undefined });
      if (decision?.verdict === 'start') {
        const { id } = decision;
        const task: Promise<void> = runInTurn(container.child(id, position), id).then(() => void running.delete(task));
        running.add(task);
      } else if (decision) passOver(container.child(decision.id, position), decision.verdict);
      else if (running.size > 0) await container.resources.waitingFor(() => Promise.race(running));
      else return undefined;
    }
  } finally {
    await Promise.allSettled(running);
  }
}
