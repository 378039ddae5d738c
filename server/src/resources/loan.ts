import type { Connection } from '@millrace/shared/document';
import { formatTableName } from '@millrace/shared/metadata';
import type { Access } from '../access.ts';
import type { Session } from '../connectors/index.ts';
import type { Lent, LentSession, SpanningTransaction, Use } from '../connectors/lending.ts';
import { routeOf } from '../connectors/route.ts';
import type { Emitter } from '../events/emitter.ts';
import type { Target } from '../turns/index.ts';
import { UserError } from '../user-error.ts';
import { fileKeyOf, isDatabase } from './databases.ts';
import { enlisted } from './enlisted.ts';
import type { Keeper, Waiter, Want } from './locks.ts';
import type { RetainedSession } from './retained.ts';
import { releaseAll, type Stock } from './stock.ts';
import { type Transaction, writes } from './transaction.ts';

/** The task that borrows, and where it stands. */
export interface Terms extends Waiter {
  readonly stock: Stock;
  readonly access: Access;
  readonly emit: Emitter;
  readonly transaction: Transaction | undefined;
  retainedFor(connection: Connection): RetainedSession | undefined;
}

/** All that one piece of work needs, which it gets at once. */
export interface Needs {
  readonly uses?: readonly Use[];
  readonly targets?: readonly Target[];
}

/** Connections that are to get one session. */
interface Route extends Use {
  readonly retained: RetainedSession | undefined;
}

/** A lock on a thing that is being used, which ends with the loan. */
const inUse = (key: string): string => `use ${key}`;
/** A lock on a thing that has changes in it, which ends with their transaction. */
const changed = (key: string): string => `changed ${key}`;

/** SQLite waits for a lock on the thread that all tasks share, so none may meet another's. */
export const fileInUse = (key: string, target: string, keeper: Keeper, isShared = false): Want => ({
  key: inUse(key),
  target,
  keeper,
  isShared,
});

/** The sessions and locks that one task has for one piece of work. */
class Loan implements Lent {
  readonly #terms: Terms;
  readonly #keeper: Keeper = {};
  readonly #routes = new Map<string, Route>();
  readonly #sessions = new Map<Route, Promise<LentSession>>();
  /** One savepoint for each session, however many connections lead to it. */
  readonly #enlisted = new Map<Session, LentSession>();
  /** Each takes something back, and is told whether the work succeeded. The last goes first. */
  readonly #returns: ((hasSucceeded: boolean) => unknown)[] = [];
  #hasLocks = false;

  constructor(terms: Terms, uses: readonly Use[]) {
    this.#terms = terms;
    for (const use of uses.filter(({ connection }) => isDatabase(connection))) {
      const key = this.#keyOf(use.connection);
      if (writes(use) || !this.#routes.has(key))
        this.#routes.set(key, { ...use, retained: terms.retainedFor(use.connection) });
    }
  }

  async lock(targets: readonly Target[]): Promise<void> {
    const { stock, emit } = this.#terms;
    const keys = await stock.turns.take(this.#keeper, targets, (text) => emit.waiting(text));
    const wants = [
      ...[...keys].flatMap(([target, each]) => each.flatMap((key) => this.#wantsOfTarget(target, key))),
      ...[...this.#routes.values()].flatMap((route) => this.#wantsOfRoute(route)),
    ];
    await stock.locks.take(wants, this.#terms);
    this.#hasLocks = true;
  }

  session(connection: Connection): Promise<LentSession> {
    const asked = this.#routes.get(this.#keyOf(connection)) ?? { connection, purpose: 'read', retained: undefined };
    const route = this.#twinOf(asked) ?? asked;
    const lending = this.#sessions.get(route) ?? this.#lend(route);
    this.#sessions.set(route, lending);
    return lending;
  }

  confirm(): Promise<void> {
    return this.#terms.stock.turns.confirm(this.#keeper);
  }

  /** Throws only if work that succeeded cannot be kept. */
  async end(hasSucceeded: boolean): Promise<void> {
    const { stock, transaction } = this.#terms;
    const failures: unknown[] = [];
    for (const giveBack of this.#returns.toReversed()) {
      try {
        await giveBack(hasSucceeded);
      } catch (error) {
        failures.push(error);
      }
    }
    if (transaction) stock.turns.share(this.#keeper, transaction);
    for (const { retained } of this.#hasLocks ? this.#routes.values() : []) {
      if (retained?.transaction) stock.turns.share(this.#keeper, retained);
      else if (retained) await releaseAll(stock, retained);
    }
    await releaseAll(stock, this.#keeper);
    if (hasSucceeded && failures.length > 0) throw failures[0];
  }

  #keyOf(connection: Connection): string {
    return this.#terms.retainedFor(connection)?.key ?? routeOf(connection, this.#terms.access);
  }

  /** So that a flow commits once in a database that it reaches by two connections, of which one is retained. */
  #twinOf({ connection, retained }: Route): Route | undefined {
    if (retained || this.#terms.transaction || this.#routes.size === 1) return undefined;
    const { access } = this.#terms;
    return [...this.#routes.values()].find(
      (other) =>
        other.retained &&
        !other.retained.transaction &&
        routeOf(other.connection, access) === routeOf(connection, access),
    );
  }

  /** Who goes on holding what is changed through the connection. */
  #keeperFor(connection: Connection): Keeper {
    const { transaction, retainedFor } = this.#terms;
    return transaction ?? retainedFor(connection) ?? this.#keeper;
  }

  /** A file is in place as soon as its task ends, and a SQLite file is locked with its session. */
  #wantsOfTarget({ connection, subject, onlyAppends }: Target, key: string): Want[] {
    if (subject.kind === 'file') return [fileInUse(key, connection.name, this.#keeper)];
    if (subject.kind !== 'table' || fileKeyOf(connection, this.#terms.access)) return [];
    const target = `${formatTableName(subject.table)} in ${connection.name}`;
    return [
      { key: inUse(key), target, keeper: this.#keeper },
      { key: changed(key), target, keeper: this.#keeperFor(connection), isShared: onlyAppends },
    ];
  }

  #wantsOfRoute(route: Route): Want[] {
    const { access, transaction } = this.#terms;
    const { connection, retained } = route;
    const [own, target] = [this.#keeper, connection.name];
    const wants: Want[] = [];
    if (transaction) wants.push({ key: inUse(transaction.id), target, keeper: own });
    if (retained) {
      const session = `the retained session of ${target}`;
      wants.push({ key: inUse(retained.key), target: session, keeper: own });
      wants.push({ key: changed(retained.key), target: session, keeper: this.#keeperFor(connection) });
    }
    const file = fileKeyOf(connection, access);
    if (!file) return wants;
    const isShared = !writes(route);
    // Until it has outgrown its cache, an open transaction lets others read what was there before.
    const isOptional = isShared && !transaction?.enlists(route, access) && !retained?.transaction;
    const change = { key: changed(file), target, keeper: this.#keeperFor(connection), isShared, isOptional };
    return [...wants, fileInUse(file, target, own, isShared), change];
  }

  async #lend(route: Route): Promise<LentSession> {
    const { stock, access, emit, transaction } = this.#terms;
    const { connection, retained } = route;
    const joined = await transaction?.sessionFor(route, access, emit, retained);
    if (transaction && joined) return this.#within(transaction, joined, route, () => transaction.lose());
    if (retained) return this.#lendRetained(retained, route);
    const session = await stock.pool.take(connection, access, route);
    this.#returns.push((hasSucceeded) => (hasSucceeded ? stock.pool.giveBack(session) : session.close()));
    if (stock.blocking.lasting === 0) return session;
    this.#returns.push(await stock.blocking.register(session, this.#keeper));
    await this.#watch(session, connection);
    return session;
  }

  async #lendRetained(retained: RetainedSession, route: Route): Promise<LentSession> {
    const { access, emit } = this.#terms;
    const session = await retained.session(route.connection, access, emit);
    const ids = new Set<string>();
    const enlist = ({ id }: SpanningTransaction): void => {
      if (!ids.has(id)) emit.event({ kind: 'enlisted', transaction: id });
      ids.add(id);
    };
    const { transaction } = retained;
    if (transaction && route.purpose !== 'describe') enlist(transaction);
    if (transaction && route.purpose !== 'script')
      return this.#within(transaction, session, route, () => retained.lose());
    this.#returns.push((hasSucceeded) => hasSucceeded || retained.recover());
    await this.#watch(session, route.connection);
    if (route.purpose === 'script') return retained.forScript(session, enlist);
    return Object.assign(Object.create(session) as Session, { isShared: true });
  }

  /** Under a savepoint, so that work which fails leaves nothing, and the transaction can go on. */
  async #within(
    transaction: SpanningTransaction,
    session: Session,
    route: Route,
    lose: () => unknown,
  ): Promise<LentSession> {
    const known = this.#enlisted.get(session);
    if (known) return known;
    const lent = enlisted(session, route.connection, transaction);
    this.#enlisted.set(session, lent);
    await session.sharing.savepoint('save');
    this.#returns.push(async (hasSucceeded) => {
      try {
        await session.sharing.savepoint(hasSucceeded && route.purpose !== 'describe' ? 'release' : 'undo');
        if (!(await session.isInTransaction())) throw new UserError('The database ended the transaction.');
      } catch (error) {
        await lose();
        throw error;
      }
    });
    await this.#watch(session, route.connection);
    return lent;
  }

  async #watch(session: Session, connection: Connection): Promise<void> {
    this.#returns.push(await this.#terms.stock.blocking.watch(session, connection, this.#terms.access, this.#terms));
  }
}

/** Waits for its turn at all that the work needs, and takes that back whatever happens. */
export async function lend<Result>(
  terms: Terms,
  { uses = [], targets = [] }: Needs,
  work: (lent: Lent) => Promise<Result>,
): Promise<Result> {
  const loan = new Loan(terms, uses);
  let hasSucceeded = false;
  try {
    await loan.lock(targets);
    const result = await work(loan);
    hasSucceeded = true;
    return result;
  } finally {
    await loan.end(hasSucceeded);
  }
}
