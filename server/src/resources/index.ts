import type { Formulas } from '@millrace/shared/analysis';
import type { Connection, Executable, Id } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import type { Inspect, Lent, LentSession, Use } from '../connectors/lending.ts';
import type { Workbench } from '../engine/workbench.ts';
import type { Emitter } from '../events/emitter.ts';
import type { Turns } from '../turns/index.ts';
import { UserError } from '../user-error.ts';
import { fileKeyOf } from './databases.ts';
import { fileInUse, lend, type Needs, type Terms } from './loan.ts';
import type { Waiter } from './locks.ts';
import { RetainedSessions } from './retained.ts';
import { Activity } from './stalls.ts';
import { type Stock, type Supplies, stockOf } from './stock.ts';
import { Transaction } from './transaction.ts';

/** The task that borrows, as it starts. */
export interface Borrower {
  readonly access: Access;
  readonly formulas: Formulas;
  readonly emit: Emitter;
  /** Its own connection. */
  readonly connectionId?: Id;
}

/** What one task may borrow. All of it is taken back, whatever happens. Loans do not nest. */
export interface TaskResources {
  readonly access: Access;
  /** Keeps other runs, and the other tasks of this one, from the targets. */
  readonly turns: Pick<Turns, 'during'>;
  /** As its expressions leave it. Without an id, the task's own. */
  connection(id?: Id): Connection;
  /** The purpose is `write` unless it is given. */
  withSession<Result>(
    connection: Connection,
    work: (session: LentSession) => Promise<Result>,
    use?: Partial<Omit<Use, 'connection'>>,
  ): Promise<Result>;
  /** For several sessions at once, and the targets that are written through them. */
  lend<Result>(needs: Needs, work: (lent: Lent) => Promise<Result>): Promise<Result>;
  readonly inspect: Inspect;
  withWorkbench<Result>(work: (workbench: Workbench) => Promise<Result>): Promise<Result>;
  /** Closes every session that the run has open only for its own convenience. */
  leaveDatabases(): Promise<void>;
  /** Has later tasks sign in afresh. */
  forgetSessions(): Promise<void>;
}

/** A package, container or task, as far as lending goes. */
interface Borrowing {
  readonly name: string;
  readonly settings: Executable;
  readonly emit: Emitter;
  /** Absent for a package. */
  readonly id?: Id;
  readonly isContainer: boolean;
}

/** Where in a run something stands. */
interface Standing {
  readonly stock: Stock;
  readonly activity: Activity;
  readonly transaction?: Transaction;
  readonly suspended: readonly Transaction[];
  /** The workspace's connections are retained for the whole run, and a package's own for as long as it runs. */
  readonly retained: Readonly<Record<'shared' | 'own', RetainedSessions>>;
  /** The transaction within which the package was called. It outlasts the package's own retained sessions. */
  readonly calledIn?: Transaction;
}

/** Lends sessions, transactions, locks and engines to one part of a run. */
export class Resources {
  readonly #standing: Standing;

  constructor(from: Supplies | Standing) {
    if ('stock' in from) this.#standing = from;
    else {
      const stock = stockOf(from);
      const all = new RetainedSessions(stock);
      this.#standing = {
        stock,
        activity: new Activity(stock.stalls),
        suspended: [],
        retained: { shared: all, own: all },
      };
    }
  }

  /** Against other runs only. */
  get turns(): Turns {
    return this.#standing.stock.turns;
  }

  /** Whether a package, container or task with these settings starts a transaction here. */
  startsTransaction({ transaction }: Executable): boolean {
    return transaction === 'required' && !this.#standing.transaction;
  }

  /** Marks a time in which its borrower only waits for other tasks or handlers. That is how deadlocks are found. */
  waitingFor<Result>(others: () => Promise<Result>): Promise<Result> {
    return this.#standing.activity.pausedFor(others);
  }

  /**
   * Lends to a package, container or task for as long as it works. The work says whether it succeeded, which decides
   * the fate of a transaction that it started. A commit that fails is thrown, and so is a package's open transaction.
   */
  lendTo(executable: Borrowing, work: (inner: Resources) => Promise<boolean>): Promise<void> {
    return this.waitingFor(async () => {
      const inner = this.#within(executable);
      const { activity, transaction, retained } = inner.#standing;
      const isOwner = transaction !== undefined && transaction !== this.#standing.transaction;
      const { name, settings, emit, id, isContainer } = executable;
      activity.resume();
      try {
        const hasSucceeded = (await work(inner)) && settings.forcedOutcome !== 'failure';
        // A restart must repeat whatever came from work that was rolled back, in a database or not.
        if (transaction && !isContainer) emit.event({ kind: 'enlisted', transaction: transaction.id });
        const isExcused = settings.forcedOutcome === 'success' || settings.forcedOutcome === 'completion';
        if (transaction && !hasSucceeded && !isExcused) transaction.spoiltBy ??= `${name} failed`;
        const leftOpen = id === undefined ? await retained.own.rollBack() : undefined;
        if (leftOpen && hasSucceeded) throw new UserError(leftOpen);
        if (leftOpen) emit.warning(leftOpen);
        if (isOwner && hasSucceeded) await inner.#commit(transaction, emit);
        else if (isOwner) emit.info(`The transaction of ${name} was rolled back.`);
      } finally {
        if (isOwner) await transaction.close();
        activity.pause();
      }
    });
  }

  /** Lends to a package that a task calls, from before its first handler until after its last. */
  async forCallee<Result>(work: (inner: Resources) => Promise<Result>): Promise<Result> {
    const { stock, retained, transaction } = this.#standing;
    const own = new RetainedSessions(stock);
    try {
      return await work(new Resources({ ...this.#standing, retained: { ...retained, own }, calledIn: transaction }));
    } finally {
      await own.close();
    }
  }

  forTask({ access, formulas, emit, connectionId = '' }: Borrower): TaskResources {
    const { stock, activity } = this.#standing;
    const terms = this.#termsFor(access, emit);
    return {
      access,
      turns: { during: (targets, _, work) => lend(terms, { targets }, work) },
      connection(id = connectionId) {
        const connection = formulas.connection(id);
        if (!connection) throw new UserError('The package has no such connection. Choose another.');
        return connection;
      },
      withSession: (connection, work, use) => withSession(terms, { connection, purpose: 'write', ...use }, work),
      lend: (needs, work) => lend(terms, needs, work),
      inspect: this.inspector(emit),
      withWorkbench: (work) => stock.engine.use(activity, work),
      leaveDatabases: async () => void (await Promise.all([stock.turns.leaveDatabases(), stock.pool.drain()])),
      forgetSessions: () => stock.pool.drain(),
    };
  }

  inspector(emit: Emitter): Inspect {
    return (connection, access, work) =>
      withSession(this.#termsFor(access, emit), { connection, purpose: 'describe' }, work);
  }

  /** Takes back what was lent for the whole run. */
  async close(): Promise<void> {
    const { stock, retained } = this.#standing;
    await retained.shared.close().finally(() => stock.pool.drain());
  }

  #within({ name, settings }: Borrowing): Resources {
    const { stock, transaction: outer, suspended } = this.#standing;
    const standing = { ...this.#standing, activity: new Activity(stock.stalls) };
    if (this.startsTransaction(settings))
      return new Resources({ ...standing, transaction: new Transaction(name, settings.isolationLevel, stock) });
    if (!outer || settings.transaction !== 'notSupported') return new Resources(standing);
    return new Resources({ ...standing, transaction: undefined, suspended: [...suspended, outer] });
  }

  get #waiter(): Waiter {
    const { activity, transaction, suspended } = this.#standing;
    return { activity, suspended, isInTransaction: transaction !== undefined };
  }

  #termsFor(access: Access, emit: Emitter): Terms {
    const { stock, transaction, retained, calledIn } = this.#standing;
    const retainedFor: Terms['retainedFor'] = (connection) => {
      if (!connection.retainSameConnection) return undefined;
      if (connection.shared) return retained.shared.of(connection, access);
      return transaction && transaction === calledIn ? undefined : retained.own.of(connection, access);
    };
    return { ...this.#waiter, stock, access, emit, transaction, retainedFor };
  }

  /** SQLite cannot commit while another task is reading. */
  async #commit(transaction: Transaction, emit: Emitter): Promise<void> {
    const { locks } = this.#standing.stock;
    const keeper = {};
    const wants = transaction.connections.flatMap(({ connection, access }) => {
      const file = fileKeyOf(connection, access);
      return file ? fileInUse(file, connection.name, keeper) : [];
    });
    await locks.take(wants, this.#waiter);
    await transaction.commit(emit).finally(() => locks.release(keeper));
  }
}

const withSession = <Result>(
  terms: Terms,
  use: Use,
  work: (session: LentSession) => Promise<Result>,
): Promise<Result> => lend(terms, { uses: [use] }, async (lent) => work(await lent.session(use.connection)));
