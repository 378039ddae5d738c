import { type Constraint, childrenOf, type Id, type PackageDocument, tasksAfter } from '@millrace/shared/document';
import type { Outcome } from '@millrace/shared/runs';

/** The tasks of one container, each after all that it waits for, and the constraints between them. */
export interface Graph {
  readonly tasks: readonly { readonly id: Id; readonly waitsFor?: 'all' | 'any' }[];
  readonly constraints: readonly Constraint[];
}

/** A chain is followed to its end before another starts, which shows when tasks run one at a time. Chains go by name. */
export function graphWithin(document: PackageDocument, parent: Id | undefined): Graph {
  const children = childrenOf(document, parent);
  const constraints = Object.values(document.constraints).filter(({ to }) => children.includes(to));
  const awaited = new Map(children.map((id) => [id, constraints.flatMap(({ from, to }) => (to === id ? from : []))]));
  const order = new Set<Id>();
  const follow = (id: Id): void => {
    if (order.has(id) || !awaited.get(id)?.every((other) => order.has(other))) return;
    order.add(id);
    for (const next of children) if (awaited.get(next)?.includes(id)) follow(next);
  };
  for (const id of children) follow(id);
  return { tasks: [...order].map((id) => ({ id, waitsFor: document.tasks[id]?.waitsFor })), constraints };
}

/** Whether a constraint lets its second task start. The expression is evaluated only if it decides. */
export async function isMet(
  { outcome, evaluation = 'outcome', expression = '' }: Constraint,
  actual: Outcome,
  holds: (expression: string) => Promise<boolean>,
): Promise<boolean> {
  const matches = outcome === 'completion' || outcome === actual;
  if (evaluation === 'outcome') return matches;
  if (evaluation === 'both' && !matches) return false;
  return (evaluation === 'either' && matches) || holds(expression);
}

export interface Decision {
  readonly id: Id;
  /** A task is `dropped` when it could have started, had the container not been halted. */
  readonly verdict: 'start' | 'skip' | 'drop';
}

/** Decides which tasks of one execution of a container start, and when. It knows nothing of what they do. */
export class Scheduler {
  readonly #graph: Graph;
  readonly #limit: number;
  readonly #undecided: Set<Graph['tasks'][number]>;
  readonly #running = new Set<Id>();
  /** Those whose first task has ended, or will never start. */
  readonly #met = new Map<Constraint, boolean>();
  readonly #afterFailures = new Set<Id>();

  constructor(graph: Graph, limit: number) {
    this.#graph = graph;
    this.#limit = limit;
    this.#undecided = new Set(graph.tasks);
  }

  /** The next thing to do, or undefined until a task ends. Once halted, only the paths that deal with a failure go on. */
  next({ isHalted = false } = {}): Decision | undefined {
    if (this.#running.size >= this.#limit) return undefined;
    for (const task of this.#undecided) {
      const { id } = task;
      const mayStart = this.#mayStart(task);
      if (mayStart === undefined) continue;
      this.#undecided.delete(task);
      if (mayStart && (!isHalted || this.#afterFailures.has(id))) {
        this.#running.add(id);
        return { id, verdict: 'start' };
      }
      this.#settle(id, []);
      return { id, verdict: mayStart ? 'drop' : 'skip' };
    }
    return undefined;
  }

  /** For a task that was still waiting for a slot when its container was halted. Says whether it is dropped. */
  withdraw(id: Id): boolean {
    if (this.#afterFailures.has(id)) return false;
    this.#running.delete(id);
    this.#settle(id, []);
    return true;
  }

  /** `met` are the constraints from the task that hold. */
  ended(id: Id, outcome: Outcome, met: readonly Constraint[]): void {
    this.#running.delete(id);
    this.#settle(id, met);
    if (outcome !== 'failure') return;
    for (const after of tasksAfter(this.#graph.constraints, id)) this.#afterFailures.add(after);
  }

  #settle(id: Id, met: readonly Constraint[]): void {
    for (const each of this.#graph.constraints) if (each.from === id) this.#met.set(each, met.includes(each));
  }

  /** Undefined while that depends on a task that has not ended. */
  #mayStart({ id, waitsFor }: Graph['tasks'][number]): boolean | undefined {
    const states = this.#graph.constraints.filter(({ to }) => to === id).map((each) => this.#met.get(each));
    const deciding = waitsFor === 'any' && states.length > 0;
    if (states.includes(deciding)) return deciding;
    return states.includes(undefined) ? undefined : !deciding;
  }
}
