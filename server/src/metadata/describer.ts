import type { Answer, Description, Question } from '@millrace/shared/metadata';
import type { Access } from '../access.ts';
import { cancellable, openSession, type Session } from '../connectors/index.ts';
import type { Inspect } from '../connectors/lending.ts';
import { describeFile } from '../formats/index.ts';
import { ConnectionError, UserError } from '../user-error.ts';

/** In seconds. Outside a run, nobody should be kept waiting for longer by a table that is locked. */
export const longestWait = 30;

/** Answers the model's questions, with one session for each connection. It must be closed. */
class Describer {
  readonly #access: Access;
  readonly #inspect: Inspect | undefined;
  readonly #sessions = new Map<string, Promise<Session>>();

  constructor(access: Access, inspect: Inspect | undefined) {
    this.#access = access;
    this.#inspect = inspect;
  }

  /**
   * One question at a time. Whatever the user can mend comes back as an answer, and is not thrown. `timeout` is in
   * seconds, and 0 is no limit.
   */
  async answer(question: Question, signal?: AbortSignal, timeout = longestWait): Promise<Answer> {
    signal?.throwIfAborted();
    try {
      return { description: await this.#describe(question, timeout, signal) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { error: error.message, blame: error instanceof ConnectionError ? 'connection' : 'subject' };
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#sessions.values()].map(async (session) => (await session).close()));
  }

  async #describe({ connection, subject }: Question, timeout: number, signal?: AbortSignal): Promise<Description> {
    if (subject.kind === 'file') return describeFile(connection, subject, this.#access);
    const describe = (session: Session): Promise<Description> =>
      cancellable(session, signal, () => session.describe(subject, timeout));
    if (this.#inspect) return this.#inspect(connection, this.#access, describe);
    const key = JSON.stringify(connection);
    const opening = this.#sessions.get(key) ?? openSession(connection, this.#access, { signal });
    this.#sessions.set(key, opening);
    const session = await opening;
    try {
      return await describe(session);
    } catch (error) {
      // A session that has timed out can only be closed, so the next question gets a new one.
      this.#sessions.delete(key);
      await session.close();
      throw error;
    }
  }
}

/** Within a run, `inspect` lends the sessions, so that temporary tables and uncommitted changes are seen. */
export async function withDescriber<Result>(
  access: Access,
  use: (describer: Describer) => Promise<Result>,
  inspect?: Inspect,
): Promise<Result> {
  const describer = new Describer(access, inspect);
  try {
    return await use(describer);
  } finally {
    await describer.close();
  }
}
