import type { Connection } from '@millrace/shared/document';
import type { Access } from '../../access.ts';
import type { Session } from '../../connectors/connector.ts';
import { messageOf, UserError } from '../../user-error.ts';
import { PendingFile } from './pending-file.ts';

/** Everything that one data flow changes outside itself. Nothing shows until `commit`. */
export class FlowTransaction {
  readonly #access: Access;
  readonly #scratchFolder: string;
  readonly #sessions = new Map<string, Session>();
  readonly #begun = new Map<Session, string>();
  readonly #files: PendingFile[] = [];

  constructor(access: Access, scratchFolder: string) {
    this.#access = access;
    this.#scratchFolder = scratchFolder;
  }

  /** Connection managers with equal settings share a session, or one would wait for ever on the other's locks. */
  async reader(connection: Connection): Promise<Session> {
    const { kind, settings, secret } = connection;
    const path = typeof settings.path === 'string' ? this.#access.resolvePath(connection, settings.path) : undefined;
    const key = JSON.stringify([kind, Object.entries({ ...settings, path }).sort(), secret]);
    const { openSession } = await import('../../connectors/index.ts');
    const session = this.#sessions.get(key) ?? (await openSession(connection, this.#access));
    this.#sessions.set(key, session);
    return session;
  }

  async writer(connection: Connection): Promise<Session> {
    const session = await this.reader(connection);
    if (!this.#begun.has(session)) await session.begin();
    this.#begun.set(session, connection.name);
    return session;
  }

  /** Gives the temporary file that will become `path`. */
  async reserveFile(path: string): Promise<string> {
    if (this.#files.some((file) => file.path === path)) {
      throw new UserError(
        `Another destination of this data flow also writes ${path}. Join their rows with a Union All.`,
      );
    }
    const file = await PendingFile.reserve(path, this.#scratchFolder);
    this.#files.push(file);
    return file.tempPath;
  }

  /** Databases go first, since a commit is far likelier to be refused than a rename. */
  async commit(): Promise<void> {
    const steps = [
      ...[...this.#begun].map(([session, name]) => ({ name, save: () => session.commit() })),
      ...this.#files.map((file) => ({ name: file.path, save: () => file.publish() })),
    ];
    const saved: string[] = [];
    for (const { name, save } of steps) {
      await save().catch((error: unknown) => {
        const rest = saved.length === 0 ? '' : ` The changes to ${saved.join(', ')} were already saved, and remain.`;
        throw new UserError(`The changes to ${name} could not be saved: ${messageOf(error)}${rest}`);
      });
      saved.push(name);
    }
  }

  async cancel(): Promise<void> {
    await Promise.allSettled([...this.#sessions.values()].map((session) => session.cancel()));
  }

  /** Undoes whatever was not committed. A connection that is already lost has been rolled back by its server. */
  async close(): Promise<void> {
    await Promise.allSettled([
      ...[...this.#sessions.values()].map((session) => session.close()),
      ...this.#files.map((file) => file.discard()),
    ]);
  }
}
