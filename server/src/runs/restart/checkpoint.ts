import type { Id, Json } from '@millrace/shared/document';
import {
  type Assignment,
  type Checkpoint,
  type Fingerprint,
  isCallStep,
  isTaskStep,
  type Outcome,
  type RunEvent,
  type Step,
} from '@millrace/shared/runs';
import { listOf } from '@millrace/shared/wording';

type Fingerprints = Readonly<Record<Id, Fingerprint>>;

/** All that the events say of one place. */
class Node {
  readonly within = new Map<string, Node>();
  /** By it, or by anything within it. */
  readonly assigned = new Map<string, Assignment & { readonly isRedacted?: boolean }>();
  readonly transactions = new Set<string>();
  /** Its own targets: how many commits of each are unsettled, and those that were saved. */
  readonly doubts = new Map<string, number>();
  readonly saved = new Set<string>();
  name = '';
  /** The name of the innermost turn that it lies in. */
  turn?: string;
  done?: Outcome;
  hasFailed = false;
  /** Handlers run anew for each event, so a restart knows only what they assigned. */
  isHandler = false;
  /** Whether it, or anything within it, has added to a running total. */
  accumulates = false;
  /** The one that it was committing. */
  commits?: string;
  answers?: Readonly<Record<string, boolean>>;
  remembered?: Json;
  fingerprints?: Fingerprints;

  /** `earlier` is what a resumed run was handed for this place. */
  constructor(readonly earlier: Checkpoint = {}) {
    this.remembered = earlier.remembered;
    this.answers = earlier.answers;
    for (const [step, inner] of Object.entries(earlier.within ?? {})) this.within.set(step, new Node(inner));
  }

  get hasTurns(): boolean {
    return this.within.has('1');
  }

  /** Those within it, by step, without its handlers. */
  get inner(): [Step, Node][] {
    return [...this.within].filter(([, node]) => !node.isHandler).map(([key, node]) => [JSON.parse(key), node]);
  }

  child(step: Step): Node {
    const key = JSON.stringify(step);
    const node = this.within.get(key) ?? new Node();
    this.within.set(key, node);
    return node;
  }

  assign(assignment: Assignment): void {
    this.assigned.set(`${assignment.depth} ${assignment.id}`, assignment);
  }
}

/** The tasks of one package whose work is kept, and those that are still to be made good somewhere. */
interface Tally {
  readonly finished: Set<Id>;
  readonly failed: Set<Id>;
}

/** Works out from a run's events where another can take it up. */
export class CheckpointFold {
  #root = new Node();
  readonly #committed = new Set<string>();

  add(event: RunEvent): void {
    if (event.kind === 'began') this.#root = new Node(event.resumes?.checkpoint);
    const chain = [this.#root];
    for (const step of event.at) chain.push((chain.at(-1) as Node).child(step));
    const node = chain.at(-1) as Node;
    node.isHandler ||= event.kind === 'started' && Boolean(event.isHandler);
    if (['enlisted', 'accumulated'].includes(event.kind) && chain.some(({ isHandler }) => isHandler)) return;
    switch (event.kind) {
      case 'opened':
        node.fingerprints = event.fingerprints;
        break;
      case 'started':
        node.name = event.name;
        node.turn = chain.findLast((_, index) => typeof event.at[index - 1] === 'number')?.name;
        break;
      case 'passed':
        for (const assignment of node.earlier.done?.assigned ?? []) for (const each of chain) each.assign(assignment);
        break;
      case 'ended':
        node.hasFailed = event.state === 'failed';
        break;
      case 'finished':
        node.done = event.outcome;
        break;
      case 'assigned': {
        const { depth, id, value, isRedacted } = event;
        for (const each of chain) each.assign({ depth, id, value, ...(isRedacted && { isRedacted }) });
        break;
      }
      case 'accumulated':
        // A loop's own counter starts afresh with the loop.
        if (!node.hasTurns) for (const each of chain) each.accumulates = true;
        break;
      case 'answered':
        node.answers = { ...node.answers, [event.expression]: event.holds };
        break;
      case 'remembered':
        node.remembered = event.json;
        break;
      case 'enlisted':
        for (const each of chain) each.transactions.add(event.transaction);
        break;
      case 'committing':
      case 'committed':
      case 'undone':
        if (event.kind === 'committed' && event.transaction) this.#committed.add(event.transaction);
        if (event.target === '') break;
        node.doubts.set(event.target, (node.doubts.get(event.target) ?? 0) + (event.kind === 'committing' ? 1 : -1));
        node.commits = event.transaction;
        if (event.kind === 'committed') node.saved.add(event.target);
    }
  }

  /** `skip` names tasks whose work the user has found to be done. So then is that of a transaction which they committed. */
  checkpoint(skip: readonly string[] = []): Checkpoint {
    const visit = (node: Node): void => {
      if (node.commits && doubtOf(node) && skip.includes(node.name)) this.#committed.add(node.commits);
      for (const [, inner] of node.inner) visit(inner);
    };
    visit(this.#root);
    return this.#ofPackage(this.#root, 0) ?? {};
  }

  #ofPackage(node: Node, depth: number): Checkpoint | undefined {
    const tally: Tally = { finished: new Set(), failed: new Set() };
    const reached = this.#unfinished(node, depth, tally);
    // A task that failed in one turn may be mended, although it was finished in others.
    const kept = [...tally.finished].flatMap((id) => (node.fingerprints?.[id] ? [[id, node.fingerprints[id]]] : []));
    const all: Fingerprints = { ...node.earlier.finished, ...Object.fromEntries(kept) };
    const finished = Object.entries(all).filter(([id]) => !tally.failed.has(id));
    return reached && { ...reached, finished: Object.fromEntries(finished) };
  }

  #of(step: Step, node: Node, depth: number, tally: Tally): Checkpoint | undefined {
    if (isCallStep(step)) return this.#ofPackage(node, depth + 1);
    if (node.earlier.done) return node.earlier;
    const isCommitted = [...node.transactions].every((each) => this.#committed.has(each));
    if (!node.done || !isCommitted || node.accumulates) {
      if (isTaskStep(step) && node.hasFailed && node.inner.length === 0) tally.failed.add(step);
      const reached = this.#unfinished(node, depth, tally);
      if (isTaskStep(step) && reached?.within) tally.finished.add(step);
      // What followed it must follow again.
      const isRepeated = node.done && isCommitted && node.answers;
      return isRepeated ? { ...reached, answers: node.answers } : reached;
    }
    noteFinished(step, node, tally);
    const assigned = [...node.assigned.values()].filter((each) => each.depth <= depth);
    if (!assigned.some(({ isRedacted }) => isRedacted))
      return { done: { outcome: node.done, assigned }, answers: node.answers };
    if (node.inner.length > 0) return this.#unfinished(node, depth, tally);
    return {
      doubt: {
        name: node.name,
        turn: node.turn,
        reason: 'gave a variable a value with a password in it, which was not kept',
      },
    };
  }

  #unfinished(node: Node, depth: number, tally: Tally): Checkpoint | undefined {
    const within = node.inner.flatMap(([step, inner]) => {
      const checkpoint = this.#of(step, inner, depth, tally);
      return checkpoint ? [[JSON.stringify(step), checkpoint] as const] : [];
    });
    const doubt = doubtOf(node);
    if (within.length === 0 && !doubt) return undefined;
    return { doubt, remembered: node.remembered, within: within.length > 0 ? Object.fromEntries(within) : undefined };
  }
}

function noteFinished(step: Step, node: Node, tally: Tally): void {
  if (isCallStep(step)) return;
  if (isTaskStep(step)) tally.finished.add(step);
  for (const [innerStep, inner] of node.inner) noteFinished(innerStep, inner, tally);
}

/** What a container saves is its transaction, whose tasks are then finished one by one. */
function doubtOf({ name, turn, doubts, saved, inner, done }: Node): Checkpoint['doubt'] {
  const unknown = [...doubts].flatMap(([target, count]) => (count > 0 ? target : []));
  if (unknown.length > 0) return { name, turn, reason: `may have saved ${listOf(unknown, 5)}` };
  if (saved.size === 0 || inner.length > 0) return undefined;
  const unfinished = done ? 'but the transaction around it did not commit' : 'and did not finish';
  return { name, turn, reason: `saved ${listOf([...saved], 5)}, ${unfinished}` };
}
