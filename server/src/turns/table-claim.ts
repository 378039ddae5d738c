import type { TableName } from '@millrace/shared/metadata';
import { cancellable } from '../connectors/cancellable.ts';
import type { Session } from '../connectors/connector.ts';
import type { Locking } from '../connectors/coordination.ts';
import { messageOf, UserError } from '../user-error.ts';
import type { Claim, Claimant } from './claim.ts';

/** Firewalls drop a connection that has been quiet for a few minutes. */
const heartbeatMilliseconds = 60_000;

/** Tables of one database. It has a session to itself, which outlasts the run's transactions. */
export class TableClaim implements Claim {
  readonly #session: Session;
  readonly #locking: Locking;
  readonly #route: string;
  readonly #claimant: Claimant;
  /** The keys of all the locks that stand for each table, whichever claim has them. */
  readonly #tables = new Map<string, string[]>();
  /** By key. */
  readonly #locks = new Map<string, { readonly name: string; readonly target: string }>();
  readonly #heartbeat = setInterval(() => this.confirm().catch(() => {}), heartbeatMilliseconds).unref();
  #last: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  /** `route` stands for the connection's settings. */
  constructor(session: Session, locking: Locking, route: string, claimant: Claimant) {
    this.#session = session;
    this.#locking = locking;
    this.#route = route;
    this.#claimant = claimant;
  }

  get keys(): string[] {
    return [...this.#locks.keys()];
  }

  get #names(): string[] {
    return [...this.#locks.values()].map(({ name }) => name);
  }

  /** Spares a data flow a connection, when its run has locked the table under the very same name. */
  keysFor(route: string, { schema, name }: TableName): string[] | undefined {
    return route === this.#route ? this.#tables.get(JSON.stringify([schema, name])) : undefined;
  }

  /** `target` is what messages call the table. Only the locks whose key `isNew` are added, and all keys are given. */
  async add(table: TableName, target: string, isNew: (key: string) => boolean): Promise<string[]> {
    const keys: string[] = [];
    const { ask } = this.#session;
    const { database } = await this.#queued(() => this.#locking.identify(ask));
    for (const name of await this.#queued(() => this.#locking.namesOf(ask, table))) {
      const key = `${database} ${name}`;
      keys.push(key);
      if (isNew(key)) this.#locks.set(key, { name, target });
    }
    this.#tables.set(JSON.stringify([table.schema, table.name]), keys);
    return keys;
  }

  async take(): ReturnType<Claim['take']> {
    const taken = await this.#queued(() => this.#locking.take(this.#session.ask, this.#names, this.#claimant.name));
    const lock = [...this.#locks.values()].find(({ name }) => name === taken?.lock);
    return taken && { target: lock?.target ?? taken.lock, holder: taken };
  }

  announce(isStalled: boolean): Promise<void> {
    return this.#queued(() =>
      this.#locking.announce(this.#session.ask, this.#names, { name: this.#claimant.name, isStalled }),
    );
  }

  async confirm(): Promise<void> {
    await this.#queued(() => this.#session.ask('SELECT 1')).catch((cause: unknown) => {
      const lost = `The run lost its lock on ${this.#names.join(', ')}, so another run may have written there.`;
      throw new UserError(`${lost} ${messageOf(cause)}`, { cause });
    });
  }

  release(): Promise<void> {
    return this.#queued(() => this.#locking.release(this.#session.ask, this.#names));
  }

  close(): Promise<void> {
    clearInterval(this.#heartbeat);
    this.#closing ??= this.#session.close();
    return this.#closing;
  }

  /** A session does one thing at a time, and the heartbeat may come at any moment. */
  #queued<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(() => cancellable(this.#session, this.#claimant.signal, work));
    this.#last = result.catch(() => {});
    return result;
  }
}
