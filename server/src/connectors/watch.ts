import { UserError } from '../user-error.ts';
import { type Driver, RowRefusal } from './driver.ts';

/** Every call to a driver goes through its watch, which times it, lets it be stopped, and explains its failure. */
export class Watch {
  readonly #driver: Driver;
  #stoppedBecause: UserError | undefined;

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  async run<Result>(work: () => Promise<Result>, timeout = 0): Promise<Result> {
    this.#throwIfStopped();
    const timer = timeout > 0 ? setTimeout(() => this.#timeOut(timeout), timeout * 1000) : undefined;
    try {
      const result = await work();
      this.#throwIfStopped();
      return result;
    } catch (error) {
      throw this.#stoppedBecause ?? this.#driver.explain(error);
    } finally {
      clearTimeout(timer);
    }
  }

  async *iterate<Item>(items: AsyncIterable<Item>, timeout?: number): AsyncIterable<Item> {
    const iterator = items[Symbol.asyncIterator]();
    try {
      for (;;) {
        const next = await this.run(() => iterator.next(), timeout);
        if (next.done) return;
        yield next.value;
      }
    } finally {
      await iterator.return?.();
    }
  }

  async control(step: keyof Driver['control']): Promise<void> {
    const sql = this.#driver.control[step];
    if (sql) await this.run(() => this.#driver.execute(sql));
  }

  /** Does the work under a savepoint. If the database refuses a row, the work is undone and that refusal returned. */
  async attempt(work: () => Promise<void>, timeout?: number): Promise<RowRefusal | undefined> {
    await this.control('save');
    const refusal = await refusalOf(this.run(work, timeout));
    if (!refusal) {
      await this.control('release');
      return undefined;
    }
    await this.control('undo').catch((cause: unknown) => {
      this.#throwIfStopped();
      throw new UserError(`${refusal.message} The database then gave up the whole transaction.`, { cause });
    });
    return refusal;
  }

  async stop(reason: string): Promise<void> {
    this.#stoppedBecause ??= new UserError(reason);
    // A server that cannot be told ends the statement itself once the connection closes.
    await this.#driver.cancel().catch(() => this.#driver.close());
  }

  #timeOut(seconds: number): void {
    void this.stop(`The database did not answer within ${seconds} s. Raise the command timeout, or set it to 0.`);
  }

  #throwIfStopped(): void {
    if (this.#stoppedBecause) throw this.#stoppedBecause;
  }
}

export async function refusalOf(work: Promise<void>): Promise<RowRefusal | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof RowRefusal) return error;
    throw error;
  }
}
