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
  answers?: Record<string, boolean>;
  remembered?: Json;
  fingerprints?: Fingerprints;

  /** `earlier` is what a resumed run was handed for this place. */
  constructor(readonly earlier: Checkpoint = {}) {
    this.remembered = earlier.remembered;
    for (const [step, inner] of Object.entries(earlier.within ?? {})) this.within.set(step, new Node(inner));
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
        Object.assign(node, { done: event.done, hasFailed: event.state === 'failed' });
        break;
      case 'assigned': {
        const { depth, id, value, isRedacted } = event;
        for (const each of chain) each.assign({ depth, id, value, ...(isRedacted && { isRedacted }) });
        break;
      }
      case 'answered':
        node.answers = { ...node.answers, [event.expression]: event.holds };
        break;
      case 'remembered':
        if (!event.isRedacted) node.remembered = event.json;
        break;
      case 'enlisted':
        for (const each of chain) each.transactions.add(event.transaction);
        break;
      case 'committing':
      case 'committed':
      case 'undone':
        node.doubts.set(event.target, (node.doubts.get(event.target) ?? 0) + (event.kind === 'committing' ? 1 : -1));
        if (event.kind === 'committed') node.saved.add(event.target);
        if (event.kind === 'committed' && event.transaction) this.#committed.add(event.transaction);
    }
  }

  get checkpoint(): Checkpoint {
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
    if (!node.done || !isCommitted) {
      if (isTaskStep(step) && node.hasFailed && node.within.size === 0) tally.failed.add(step);
      const reached = this.#unfinished(node, depth, tally);
      if (isTaskStep(step) && reached?.within) tally.finished.add(step);
      return reached;
    }
    noteFinished(step, node, tally);
    const assigned = [...node.assigned.values()].filter((each) => each.depth <= depth);
    if (!assigned.some(({ isRedacted }) => isRedacted))
      return { done: { outcome: node.done, assigned, answers: node.answers } };
    if (node.within.size > 0) return this.#unfinished(node, depth, tally);
    return {
      doubt: {
        name: node.name,
        turn: node.turn,
        reason: 'gave a variable a value with a password in it, which was not kept',
      },
    };
  }

  #unfinished(node: Node, depth: number, tally: Tally): Checkpoint | undefined {
    const within = [...node.within].flatMap(([key, inner]) => {
      const checkpoint = this.#of(JSON.parse(key), inner, depth, tally);
      return checkpoint ? [[key, checkpoint] as const] : [];
    });
    const doubt = doubtOf(node) ?? node.earlier.doubt;
    if (within.length === 0 && !doubt) return undefined;
    return { doubt, remembered: node.remembered, within: within.length > 0 ? Object.fromEntries(within) : undefined };
  }
}

function noteFinished(step: Step, node: Node, tally: Tally): void {
  if (isCallStep(step)) return;
  if (isTaskStep(step)) tally.finished.add(step);
  for (const [key, inner] of node.within) noteFinished(JSON.parse(key), inner, tally);
}

/** What a container saves is its transaction, whose tasks are then finished one by one. */
function doubtOf({ name, turn, doubts, saved, within }: Node): Checkpoint['doubt'] {
  const unknown = [...doubts].flatMap(([target, count]) => (count > 0 ? target : []));
  if (unknown.length > 0) return { name, turn, reason: `may have saved ${listOf(unknown, 5)}` };
  if (saved.size > 0 && within.size === 0)
    return { name, turn, reason: `saved ${listOf([...saved], 5)}, and did not finish` };
  return undefined;
}
