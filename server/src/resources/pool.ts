import { connectionKindOf } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import type { Access } from '../access.ts';
import { openSession, type Session } from '../connectors/index.ts';
import { routeOf } from '../connectors/route.ts';

/** PostgreSQL's DROP DATABASE waits 5 s for other sessions to go, so another program's is not held up for good. */
const idleMilliseconds = 2000;

/** A loop over many databases would otherwise keep a session in each. */
const mostIdle = 8;

interface Idle {
  readonly session: Session;
  readonly key: string;
  readonly expiry: NodeJS.Timeout;
}

/** A session is as good as another only if it signed in with the same password. */
function keyOf(connection: Connection, access: Access): string {
  const kind = connectionKindOf(connection.kind);
  const settings = kind?.settings.safeParse(connection.settings).data;
  const password = settings && kind?.secretLabel?.(settings) ? access.secretOf(connection) : undefined;
  return JSON.stringify([routeOf(connection, access), password]);
}

/** Keeps the sessions that tasks have finished with, each reset, so that the next need not sign in. */
export class SessionPool {
  readonly #signal: AbortSignal;
  /** The oldest first. */
  readonly #idle = new Set<Idle>();
  #keys = new WeakMap<Session, string>();

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  /** Whoever takes a session gives it back or closes it. */
  async take(connection: Connection, access: Access, { needsNewSession = false } = {}): Promise<Session> {
    access.admit?.(connection);
    const key = keyOf(connection, access);
    const idle = needsNewSession ? undefined : [...this.#idle].findLast((each) => each.key === key);
    if (idle) {
      this.#remove(idle);
      if (await idle.session.sharing.isUsable().catch(() => false)) return idle.session;
      await idle.session.close();
    }
    const keys = this.#keys;
    const session = await openSession(connection, access, { signal: this.#signal });
    keys.set(session, key);
    return session;
  }

  /** One that is dead or cancelled fails its reset, and is closed. */
  async giveBack(session: Session): Promise<void> {
    const isReset = this.#keys.has(session) && (await session.sharing.reset().catch(() => false));
    const key = this.#keys.get(session);
    if (!isReset || key === undefined) return session.close();
    const idle: Idle = { session, key, expiry: setTimeout(() => this.#close(idle), idleMilliseconds).unref() };
    this.#idle.add(idle);
    const [oldest] = this.#idle;
    if (oldest && this.#idle.size > mostIdle) await this.#close(oldest);
  }

  /** Closes the idle sessions, and those that are out as they come back. */
  async drain(): Promise<void> {
    this.#keys = new WeakMap();
    await Promise.all([...this.#idle].map((idle) => this.#close(idle)));
  }

  #remove(idle: Idle): void {
    clearTimeout(idle.expiry);
    this.#idle.delete(idle);
  }

  async #close(idle: Idle): Promise<void> {
    this.#remove(idle);
    await idle.session.close().catch(() => {});
  }
}
