import {
  type Constraint,
  enclosingTasks,
  groupedBy,
  type Id,
  isHandler,
  type PackageDocument,
} from '../document/index.ts';

const goesByOutcome = ({ evaluation = 'outcome' }: Constraint): boolean =>
  evaluation === 'outcome' || evaluation === 'both';

const goesByExpression = ({ evaluation }: Constraint): boolean => evaluation === 'expression' || evaluation === 'both';

/** Two ways on from one task, of which a run takes one. Different conditions are taken to be meant so. */
function areAlternatives(a: Constraint, b: Constraint): boolean {
  if (a.from !== b.from) return false;
  const outcomes = [a, b].filter(goesByOutcome).map(({ outcome }) => outcome);
  const haveOtherConditions = [a, b].every(goesByExpression) && a.expression?.trim() !== b.expression?.trim();
  return haveOtherConditions || (outcomes.includes('success') && outcomes.includes('failure'));
}

/** Says which tasks no constraint keeps apart. */
export class SideBySide {
  readonly #document: PackageDocument;
  readonly #incoming: Map<Id, Constraint[]>;
  readonly #conditions = new Map<Id, readonly Constraint[]>();
  readonly #waits = new Map<string, boolean>();

  constructor(document: PackageDocument) {
    this.#document = document;
    this.#incoming = groupedBy(Object.values(document.constraints), ({ to }) => to);
  }

  /** If the tasks may be under way at once: the two neighbours that they are, or lie within. */
  branchesOf(a: Id, b: Id): readonly [Id, Id] | undefined {
    const [aroundA, aroundB] = [enclosingTasks(this.#document, a), enclosingTasks(this.#document, b)];
    const depth = aroundA.findIndex((id, index) => id !== aroundB[index]);
    const [first, second] = [aroundA[depth], aroundB[depth]];
    if (first === undefined || second === undefined) return undefined;
    // No constraint could place a handler, and it is meant to see what its owner's tasks are doing.
    if ([first, second].some((id) => isHandler(this.#document.tasks[id]))) return undefined;
    return this.#waitsFor(first, second) || this.#waitsFor(second, first) ? undefined : [first, second];
  }

  /** In any run that starts both, `id` starts after `other` has ended. */
  #waitsFor(id: Id, other: Id): boolean {
    const key = JSON.stringify([id, other]);
    if (!this.#waits.has(key)) {
      // A merge can leave a cycle, which is reported elsewhere.
      this.#waits.set(key, true);
      const keepsApart = (constraint: Constraint): boolean =>
        constraint.from === other ||
        this.#conditionsOf(other).some((condition) => areAlternatives(constraint, condition)) ||
        this.#waitsFor(constraint.from, other);
      const incoming = this.#incoming.get(id) ?? [];
      this.#waits.set(key, incoming.some(keepsApart) && (this.#needsAll(id) || incoming.every(keepsApart)));
    }
    return this.#waits.get(key) === true;
  }

  /** The constraints that must have held if the task has started. */
  #conditionsOf(id: Id): readonly Constraint[] {
    if (!this.#conditions.has(id)) {
      this.#conditions.set(id, []);
      const ways = (this.#incoming.get(id) ?? []).map((each) => [each, ...this.#conditionsOf(each.from)]);
      const isNeeded = (each: Constraint): boolean => this.#needsAll(id) || ways.every((way) => way.includes(each));
      this.#conditions.set(id, [...new Set(ways.flat())].filter(isNeeded));
    }
    return this.#conditions.get(id) ?? [];
  }

  #needsAll(id: Id): boolean {
    return this.#document.tasks[id]?.waitsFor !== 'any';
  }
}
