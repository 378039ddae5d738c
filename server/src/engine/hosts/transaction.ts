import type { Connection } from '@millrace/shared/document';
import { listOf } from '@millrace/shared/wording';
import type { Identity } from '../../connectors/coordination.ts';
import type { LentSession } from '../../connectors/lending.ts';
import { UnknownOutcome } from '../../connectors/outcome.ts';
import { routeOf } from '../../connectors/route.ts';
import { messageOf, UserError } from '../../user-error.ts';
import type { FlowContext } from '../flow.ts';
import { PendingFile } from './pending-file.ts';

/** How long a second login in one database waits for a lock, which the first may hold until the flow ends. */
const secondLoginSeconds = 10;

/** How long a commit that is under way has to finish after a cancel. */
const graceMilliseconds = 2000;

/** An open transaction. */
interface Writer {
  readonly session: LentSession;
  readonly identity: Identity | undefined;
  readonly connectionName: string;
  /** What has been written in it, as messages call that. */
  readonly targets: Set<string>;
  /** In seconds, for the commit: the longest that any of its components sets. */
  timeout: number;
}

const nameOf = ({ targets, connectionName }: Writer): string => `${listOf([...targets])} in ${connectionName}`;

/** Everything that one data flow changes outside itself. Nothing shows until `commit`. */
export class FlowTransaction {
  readonly #context: FlowContext;
  /** By route, where none are lent. */
  readonly #opened = new Map<string, LentSession>();
  readonly #sessions = new Set<LentSession>();
  readonly #writers = new Map<LentSession, Writer>();
  readonly #files: PendingFile[] = [];

  constructor(context: FlowContext) {
    this.#context = context;
  }

  /** Connection managers with equal settings share a session. */
  async reader(connection: Connection): Promise<LentSession> {
    const session = await (this.#context.lent?.session(connection) ?? this.#open(connection));
    this.#sessions.add(session);
    return session;
  }

  /** Lends the session of the transaction in which `target` is to be written. */
  async write<Result>(
    connection: Connection,
    { target, timeout = 0 }: { readonly target: string; readonly timeout?: number },
    work: (session: LentSession) => Promise<Result>,
  ): Promise<Result> {
    const writer = await this.#writerFor(connection, timeout);
    writer.targets.add(target);
    writer.timeout = Math.max(writer.timeout, timeout);
    return work(writer.session).catch((error: unknown) => {
      throw this.#withRivalOf(writer, error);
    });
  }

  /** Gives the temporary file that will become `path`. */
  async reserveFile(path: string): Promise<string> {
    if (this.#files.some((file) => file.path === path)) {
      throw new UserError(
        `Another destination of this data flow also writes ${path}. Join their rows with a Union All.`,
      );
    }
    const file = await PendingFile.reserve(path, this.#context.workbench.scratch);
    this.#files.push(file);
    return file.tempPath;
  }

  /** The last step that can fail with nothing saved. */
  async prepare(): Promise<void> {
    for (const file of this.#files) await file.seal();
    await this.#context.lent?.confirm();
  }

  /** Databases go first, since a commit is far likelier to be refused than a rename. */
  async commit(): Promise<void> {
    const { signal, observer } = this.#context;
    const writers = [...new Set(this.#writers.values())];
    const steps = [
      ...writers
        .filter(({ session }) => !session.spanning)
        .map((writer) => ({
          name: nameOf(writer),
          save: () => writer.session.commit(writer.timeout),
        })),
      ...this.#files.map((file) => ({ name: file.path, save: () => file.publish() })),
    ];
    let grace: NodeJS.Timeout | undefined;
    const cancelSoon = (): void => {
      grace = setTimeout(() => this.cancel(), graceMilliseconds);
    };
    signal.addEventListener('abort', cancelSoon);
    try {
      const saved: string[] = [];
      for (const { name, save } of steps) {
        await observer.saving(name, save).catch((error: unknown) => {
          throw failureToSave(name, error, saved);
        });
        saved.push(name);
      }
      for (const writer of writers) writer.session.spanning?.changes.add(nameOf(writer));
    } finally {
      signal.removeEventListener('abort', cancelSoon);
      clearTimeout(grace);
    }
  }

  async cancel(): Promise<void> {
    await Promise.allSettled([...this.#sessions].map((session) => session.cancel()));
  }

  /** Undoes whatever was not committed. Lent sessions are left to their lender. */
  async close(): Promise<void> {
    await Promise.allSettled([
      ...[...this.#opened.values()].map((session) => session.close()),
      ...this.#files.map((file) => file.discard()),
    ]);
  }

  async #open(connection: Connection): Promise<LentSession> {
    const { access, signal } = this.#context;
    const route = routeOf(connection, access);
    const { openSession } = await import('../../connectors/index.ts');
    const session = this.#opened.get(route) ?? (await openSession(connection, access, { signal }));
    this.#opened.set(route, session);
    return session;
  }

  /** Connections that reach one database as one login share a transaction, or one would wait for the other's locks. */
  async #writerFor(connection: Connection, timeout: number): Promise<Writer> {
    const session = await this.reader(connection);
    const known = this.#writers.get(session);
    if (known) return known;

    // A session that other tasks share has tables, settings or a transaction of its own.
    const identity = session.isShared ? undefined : await session.locking?.identify(session.ask);
    const neighbours = this.#writersIn(identity);
    const shared = neighbours.find((other) => other.identity?.login === identity?.login);
    const writer = shared ?? { session, identity, connectionName: connection.name, targets: new Set(), timeout };
    if (!shared) await session.begin(timeout);
    if (!shared && neighbours.length > 0) {
      for (const { session } of [...neighbours, writer])
        await session.locking?.limitWaits(session.ask, secondLoginSeconds);
    }
    this.#writers.set(session, writer);
    return writer;
  }

  #writersIn(identity: Identity | undefined): Writer[] {
    const writers = [...new Set(this.#writers.values())];
    return identity ? writers.filter((writer) => writer.identity?.database === identity.database) : [];
  }

  #withRivalOf(writer: Writer, error: unknown): unknown {
    const rival = this.#writersIn(writer.identity).find((other) => other !== writer);
    if (!rival || !/lock (request )?time ?out/i.test(messageOf(error))) return error;
    return new UserError(
      `It waited ${secondLoginSeconds} s for a lock that this data flow itself may hold, since it also writes ${nameOf(rival)}, in the same database under another login. Use one connection for both.`,
      { cause: error },
    );
  }
}

function failureToSave(name: string, error: unknown, saved: readonly string[]): UserError {
  const rest = saved.length === 0 ? '' : ` The changes to ${saved.join(', ')} were already saved, and remain.`;
  return error instanceof UnknownOutcome
    ? new UserError(
        `It is unknown whether the changes to ${name} were saved. ${error.message} Look there before you run it again.${rest}`,
      )
    : new UserError(`The changes to ${name} could not be saved: ${messageOf(error)}${rest}`);
}
