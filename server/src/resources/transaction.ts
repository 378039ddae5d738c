import { randomUUID } from 'node:crypto';
import type { Connection } from '@millrace/shared/document';
import { listOf } from '@millrace/shared/wording';
import type { Access } from '../access.ts';
import type { Identity } from '../connectors/coordination.ts';
import { openSession, type Session } from '../connectors/index.ts';
import type { SpanningTransaction, Use } from '../connectors/lending.ts';
import { isOfUnknownOutcome, UnknownOutcome } from '../connectors/outcome.ts';
import { routeOf } from '../connectors/route.ts';
import type { IsolationLevel } from '../connectors/sharing.ts';
import type { Emitter } from '../events/emitter.ts';
import { messageOf, UserError } from '../user-error.ts';
import { fileIdentityOf, identityOf, isSame } from './databases.ts';
import type { Keeper } from './locks.ts';
import type { RetainedSession } from './retained.ts';
import { releaseAll, type Stock } from './stock.ts';
import { commitTogether, offersTwoPhase, type Party, refusalOfSeveral } from './two-phase.ts';

/** The transaction's one session in a database. */
interface Participant extends Party {
  readonly connection: Connection;
  readonly access: Access;
  readonly identity: Identity;
  readonly retained: RetainedSession | undefined;
  unregister(): void;
}

export const writes = ({ purpose }: Use): boolean => purpose === 'write' || purpose === 'script';

/** What a package, container or task with `transaction: 'required'` starts. It has a session in each database that it meets. */
export class Transaction implements Keeper, SpanningTransaction {
  readonly id = randomUUID();
  readonly title: string;
  readonly changes = new Set<string>();
  /** Why it cannot commit, whatever becomes of its owner. */
  spoiltBy: string | undefined;
  readonly #owner: string;
  readonly #isolationLevel: IsolationLevel | undefined;
  readonly #stock: Stock;
  readonly #participants: Participant[] = [];
  /** In the order of their first write. */
  readonly #writers = new Set<Participant>();
  readonly #byRoute = new Map<string, Participant>();
  #isLost = false;

  constructor(owner: string, isolationLevel: IsolationLevel | undefined, stock: Stock) {
    this.title = `the transaction of ${owner}`;
    this.#owner = owner;
    this.#isolationLevel = isolationLevel;
    this.#stock = stock;
    stock.blocking.lasting++;
  }

  get connections(): readonly Pick<Participant, 'connection' | 'access'>[] {
    return this.#participants;
  }

  /** Whether the use draws its database in. An open read of SQLite keeps all writers out, so it must be asked for. */
  enlists(use: Use, access: Access): boolean {
    if (use.purpose !== 'read') return writes(use);
    const isStrict = this.#isolationLevel === 'repeatableRead' || this.#isolationLevel === 'serializable';
    return isStrict || !fileIdentityOf(use.connection, access);
  }

  /** Undefined where the database has no part in the transaction, and the use gives it none. */
  async sessionFor(use: Use, access: Access, emit: Emitter, retained?: RetainedSession): Promise<Session | undefined> {
    if (this.#isLost) throw new UserError(`The database has already rolled back ${this.title}, in an earlier task.`);
    access.admit?.(use.connection);
    const route = JSON.stringify([routeOf(use.connection, access), retained?.key]);
    const participant = this.#byRoute.get(route) ?? (await this.#join(use, access, emit, retained));
    if (!participant) return undefined;
    this.#byRoute.set(route, participant);
    if (writes(use) && !this.#writers.has(participant)) await this.#admitWriter(participant);
    return participant.session;
  }

  /** One of its sessions is gone, or has left it. Later statements there would commit by themselves. */
  lose(): void {
    this.#isLost = true;
    this.spoiltBy ??= 'a database gave it up';
  }

  async commit(emit: Emitter): Promise<void> {
    if (this.spoiltBy) {
      throw new UserError(
        `Its transaction was rolled back, since ${this.spoiltBy}. A transaction is all or nothing, whatever the error limit. Set a task that may fail to Not supported.`,
      );
    }
    const target = listOf([...this.changes]);
    const transaction = this.id;
    if (this.#writers.size > 0) {
      await this.#stock.turns.confirm(this);
      if (this.#writers.size > 1) {
        emit.info(
          `Committing in two phases. If the run is cut off here, the package's next run finishes the prepared transactions, whose names have ${transaction} in them.`,
        );
      }
      emit.doing('Committing', { isSaving: true });
      await (target ? emit.saving(target, () => this.#commitWriters(), { transaction }) : this.#commitWriters());
    }
    if (!target) emit.event({ kind: 'committed', target, transaction });
    // A query may have had effects too.
    for (const { session, name } of this.#participants.filter((each) => !this.#writers.has(each)))
      await session.commit().catch((error) => emit.warning(`The reads of ${name} did not commit. ${messageOf(error)}`));
  }

  /** Rolls back what was not committed, and gives up the sessions and locks. */
  async close(): Promise<void> {
    const { pool, blocking } = this.#stock;
    await Promise.allSettled(
      this.#participants.map(async ({ session, retained, unregister }) => {
        unregister();
        await session.sharing.rollback().then(
          () => (retained ? undefined : pool.giveBack(session)),
          () => retained?.lose() ?? session.close(),
        );
      }),
    );
    blocking.lasting--;
    await releaseAll(this.#stock, this);
  }

  async #join(use: Use, access: Access, emit: Emitter, retained?: RetainedSession): Promise<Participant | undefined> {
    const { connection } = use;
    const { pool, blocking } = this.#stock;
    const enlists = this.enlists(use, access);
    const hasState = retained?.hasBeenUsed;
    const sharing = (identity: Identity | undefined): Participant | undefined => {
      const known = identity && this.#participants.find((each) => isSame(each.identity, identity));
      if (known && hasState) {
        emit.warning(
          `In ${this.title}, ${connection.name} shares the session of ${known.name}, and does not see its own temporary tables and settings.`,
        );
      }
      return known;
    };
    const file = fileIdentityOf(connection, access);
    const known = sharing(file);
    if (known || (!enlists && (file || this.#participants.length === 0))) return known;

    const session = await (retained?.session(connection, access, emit) ?? pool.take(connection, access, use));
    let participant: Participant | undefined;
    try {
      const identity = await identityOf(session, connection, access);
      const other = sharing(identity);
      if (other || !enlists) return other;
      await session.sharing.begin({ isolationLevel: this.#isolationLevel, writes: writes(use) });
      const unregister = await blocking.register(session, this);
      participant = { name: connection.name, session, connection, access, identity, retained, unregister };
      this.#participants.push(participant);
      return participant;
    } finally {
      if (!participant) await (retained ? retained.recover() : pool.giveBack(session));
    }
  }

  /** Validation has refused what it could foresee. This is for a connection that an expression chose since. */
  async #admitWriter(participant: Participant): Promise<void> {
    if (this.#writers.size > 0) {
      const all = [...this.#writers, participant];
      const lacking: string[] = [];
      for (const { session, name } of all) if (!(await offersTwoPhase(session))) lacking.push(name);
      const names = all.map(({ name }) => name);
      if (lacking.length > 0) throw new UserError(refusalOfSeveral(this.#owner, names, lacking));
      participant.session.twoPhase?.expect();
    }
    this.#writers.add(participant);
  }

  async #commitWriters(): Promise<void> {
    const [first, ...others] = this.#writers;
    if (!first) return;
    const reopen = ({ connection, access }: Participant): Promise<Session> => openSession(connection, access);
    const committing = others.length > 0 ? commitTogether(this.id, [first, ...others], reopen) : first.session.commit();
    await committing.catch((cause: unknown) => {
      throw isOfUnknownOutcome(cause)
        ? new UnknownOutcome(`It is unknown whether all of ${this.title} was saved. ${messageOf(cause)}`)
        : new UserError(`Its transaction could not commit, and was rolled back. ${messageOf(cause)}`, { cause });
    });
  }
}
