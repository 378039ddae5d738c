import type { Answer, Description, Question } from '@millrace/shared/metadata';
import type { Access } from '../access.ts';
import { openSession, type Session } from '../connectors/index.ts';
import { describeFile } from '../formats/index.ts';
import { ConnectionError, UserError } from '../user-error.ts';

/** Answers the model's questions, with one session for each connection. It must be closed. */
class Describer {
  readonly #access: Access;
  readonly #sessions = new Map<string, Promise<Session>>();

  constructor(access: Access) {
    this.#access = access;
  }

  /** One question at a time. Whatever the user can mend comes back as an answer, and is not thrown. */
  async answer(question: Question, signal?: AbortSignal): Promise<Answer> {
    signal?.throwIfAborted();
    try {
      return { description: await this.#describe(question, signal) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { error: error.message, blame: error instanceof ConnectionError ? 'connection' : 'subject' };
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#sessions.values()].map(async (session) => (await session).close()));
  }

  async #describe({ connection, subject }: Question, signal?: AbortSignal): Promise<Description> {
    if (subject.kind === 'file') return describeFile(connection, subject, this.#access);
    const key = JSON.stringify(connection);
    const opening = this.#sessions.get(key) ?? openSession(connection, this.#access);
    this.#sessions.set(key, opening);
    const session = await opening;
    const cancel = (): void => void session.cancel().catch(() => undefined);
    signal?.addEventListener('abort', cancel);
    try {
      return await session.describe(subject);
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }
}

export async function withDescriber<Result>(
  access: Access,
  use: (describer: Describer) => Promise<Result>,
): Promise<Result> {
  const describer = new Describer(access);
  try {
    return await use(describer);
  } finally {
    await describer.close();
  }
}
