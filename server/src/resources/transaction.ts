import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Connection } from '@millrace/shared/document';
import { formatTableName, type TableName } from '@millrace/shared/metadata';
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
import type { LockOwner } from './locks.ts';
import type { RetainedSession } from './retained.ts';
import { type RunServices, releaseAll } from './services.ts';
import { commitTogether, offersTwoPhase, type Party, refusalOfSeveral } from './two-phase.ts';

/** The transaction's one session in a database. */
interface Participant extends Party {
  readonly connection: Connection;
  readonly access: Access;
  readonly identity: Identity;
  readonly retained: RetainedSession | undefined;
  /** The tables that tasks outside the transaction have changed since it began here. */
  readonly changedOutside: TableName[];
  unregister(): void;
}

export const writes = ({ purpose }: Use): boolean => purpose === 'write' || purpose === 'script';

const mayBeSame = (written: TableName, read: TableName): boolean =>
  written.name.toLowerCase() === read.name.toLowerCase() &&
  (!written.schema || written.schema.toLowerCase() === read.schema?.toLowerCase());

/** SQL Server's strict isolation levels see what others have committed meanwhile. PostgreSQL's miss it without a word. */
async function refuseStaleReads({ name, session, changedOutside }: Participant): Promise<void> {
  if (changedOutside.length === 0) return;
  const read = (await session.locking?.readFromSnapshot?.(session.ask)) ?? [];
  const stale = changedOutside.find((written) => read.some((each) => mayBeSame(written, each)));
  if (!stale) return;
  throw new UserError(
    `Its transaction was rolled back, since it read ${formatTableName(stale)} in ${name} without the changes that a task outside it made. At this isolation level, it sees the database as it was when it began. Set Isolation level to Read committed, or run that task first.`,
  );
}

/** What a package, container or task with `transaction: 'required'` starts. It has a session in each database that it meets. */
export class Transaction implements LockOwner, SpanningTransaction {
  readonly id = randomUUID();
  readonly title: string;
  readonly changes = new Set<string>();
  /** Why it cannot commit, whatever becomes of its owner. */
  spoiltBy: string | undefined;
  readonly #owner: string;
  readonly #isolationLevel: IsolationLevel | undefined;
  readonly #services: RunServices;
  readonly #participants: Participant[] = [];
  /** In the order of their first write. */
  readonly #writers = new Set<Participant>();
  readonly #byRoute = new Map<string, Participant>();
  #isLost = false;

  constructor(owner: string, isolationLevel: IsolationLevel | undefined, services: RunServices) {
    this.title = `the transaction of ${owner}`;
    this.#owner = owner;
    this.#isolationLevel = isolationLevel;
    this.#services = services;
    services.blocking.lasting++;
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

  /** Hears of the work of a task that lies within its owner, and stays outside it. */
  noteChangedOutside({ database }: Identity, tables: readonly TableName[]): void {
    for (const { identity, changedOutside } of this.#participants) {
      const isNew = (table: TableName): boolean => !changedOutside.some((known) => isDeepStrictEqual(known, table));
      if (identity.database === database) changedOutside.push(...tables.filter(isNew));
    }
  }

  async commit(emit: Emitter): Promise<void> {
    if (this.spoiltBy) {
      throw new UserError(
        `Its transaction was rolled back, since ${this.spoiltBy}. A transaction is all or nothing, whatever the error limit. Set a task that may fail to Not supported.`,
      );
    }
    for (const participant of this.#participants) await refuseStaleReads(participant);
    const target = listOf([...this.changes]);
    const transaction = this.id;
    if (this.#writers.size > 0) {
      await this.#services.turns.confirm(this);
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
    const { pool, blocking } = this.#services;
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
    await releaseAll(this.#services, this);
  }

  async #join(use: Use, access: Access, emit: Emitter, retained?: RetainedSession): Promise<Participant | undefined> {
    const { connection } = use;
    const { pool, blocking } = this.#services;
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
      participant = {
        name: connection.name,
        session,
        connection,
        access,
        identity,
        retained,
        changedOutside: [],
        unregister,
      };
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
