import { randomUUID } from 'node:crypto';
import type { Connection } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import type { BatchRequest, BatchResult, Session } from '../connectors/index.ts';
import type { LentSession, SpanningTransaction } from '../connectors/lending.ts';
import { routeOf } from '../connectors/route.ts';
import type { Fate } from '../connectors/sharing.ts';
import type { Emitter } from '../events/emitter.ts';
import { UserError } from '../user-error.ts';
import type { LockOwner } from './locks.ts';
import { type RunServices, releaseAll } from './services.ts';

/** The one session of a connection with `retainSameConnection`. It keeps locks while its SQL has a transaction open. */
export class RetainedSession implements LockOwner {
  readonly key = randomUUID();
  readonly name: string;
  readonly title: string;
  /** The transaction that the package's SQL has begun on it. */
  transaction: (SpanningTransaction & { fate: Fate }) | undefined;
  readonly #services: RunServices;
  #open: { readonly session: Session; unregister(): void } | undefined;
  #lost: 'session' | 'transaction' | undefined;

  constructor({ name }: Connection, services: RunServices) {
    this.name = name;
    this.title = `the transaction that is open on ${name}`;
    this.#services = services;
  }

  get hasBeenUsed(): boolean {
    return this.#open !== undefined;
  }

  async session(connection: Connection, access: Access, emit: Emitter): Promise<Session> {
    if (this.#open) return this.#open.session;
    // On a new session, each of the transaction's remaining statements would commit by itself.
    if (this.#lost === 'transaction')
      throw new UserError(`${this.name} lost its session in an earlier task, and with it the open transaction.`);
    const { pool, blocking } = this.#services;
    const session = await pool.take(connection, access, { needsNewSession: true });
    const unregister = await blocking.register(session, this).catch(async (error: unknown) => {
      await session.close();
      throw error;
    });
    blocking.lasting++;
    this.#open = { session, unregister };
    if (this.#lost) emit.warning(`${this.name} lost its session, and has a new one without its temporary tables.`);
    return session;
  }

  /** The session, for SQL that may begin and end transactions. */
  forScript(session: Session, enlist: (transaction: SpanningTransaction) => void): LentSession {
    const retained = this;
    async function runBatch(request: BatchRequest): Promise<BatchResult> {
      const before = retained.transaction;
      const fateNow = before && (await session.sharing.follow(request));
      const [outcome] = await Promise.allSettled([session.runBatch(request)]);
      try {
        if (before && fateNow) before.fate = await fateNow();
        if (before?.fate !== 'open') retained.#note(await session.isInTransaction());
      } catch (error) {
        if (outcome.status === 'fulfilled') throw error;
      }
      if (retained.transaction) enlist(retained.transaction);
      if (outcome.status === 'rejected') throw outcome.reason;
      return outcome.value;
    }
    return {
      ...session,
      runBatch,
      isShared: true,
      get spanning() {
        return retained.transaction;
      },
    };
  }

  /** After a task that failed: finds out whether the session, and any transaction on it, are still there. */
  async recover(): Promise<void> {
    const session = this.#open?.session;
    try {
      if (!this.transaction) await session?.sharing.rollback();
      // A PostgreSQL transaction in which a statement has failed is open, and answers no query.
      if (!(await session?.isInTransaction())) await session?.ask('SELECT 1').then(() => this.#note(false));
    } catch {
      await this.lose();
    }
  }

  /** Closes a session that can no longer be used. */
  async lose(): Promise<void> {
    this.#lost = this.transaction ? 'transaction' : 'session';
    await this.close();
  }

  /** Says whether there was a transaction to roll back. */
  async rollBack(): Promise<boolean> {
    if (!this.transaction) return false;
    this.#note(false);
    await this.#open?.session.sharing.rollback().catch(() => this.lose());
    await releaseAll(this.#services, this);
    return true;
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    this.#note(false);
    if (!open) return;
    open.unregister();
    this.#services.blocking.lasting--;
    await open.session.close();
    await releaseAll(this.#services, this);
  }

  #note(hasNewTransaction: boolean): void {
    this.transaction = hasNewTransaction ? { id: randomUUID(), changes: new Set(), fate: 'open' } : undefined;
  }
}

/** Those of one package's own connections, or of the workspace's. */
export class RetainedSessions {
  readonly #services: RunServices;
  readonly #all = new Map<string, RetainedSession>();

  constructor(services: RunServices) {
    this.#services = services;
  }

  /** A connection whose expressions lead it to several databases has a session in each. */
  of(connection: Connection, access: Access): RetainedSession {
    const key = JSON.stringify([connection.name, connection.shared, routeOf(connection, access)]);
    const retained = this.#all.get(key) ?? new RetainedSession(connection, this.#services);
    this.#all.set(key, retained);
    return retained;
  }

  /** Rolls back what was left open, and gives a message if anything was. */
  async rollBack(): Promise<string | undefined> {
    const names: string[] = [];
    for (const retained of this.#all.values()) if (await retained.rollBack()) names.push(retained.name);
    if (names.length === 0) return undefined;
    return `A transaction was still open on ${names.join(' and ')} when the package ended, so it was rolled back. End it with a task that says COMMIT.`;
  }

  /** Throws if a transaction had to be rolled back. */
  async close(): Promise<void> {
    const leftOpen = await this.rollBack();
    await Promise.allSettled([...this.#all.values()].map((retained) => retained.close()));
    if (leftOpen) throw new UserError(leftOpen);
  }
}
