import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '@millrace/shared/wording';
import { messageOf, UserError } from '../user-error.ts';
import { within } from '../within.ts';
import type { LogEntry, LogStore } from './entry.ts';

const entriesPerWrite = 50;
const milliseconds = { gathering: 50, patience: 3000, moment: 1000, proving: 10_000, closing: 30_000 };

/** Writes one log in the background, so that a task never waits long for it, and a lock cannot stop them both. */
export class LogQueue {
  readonly #entries: LogEntry[] = [];
  #timer?: NodeJS.Timeout;
  #writing?: Promise<void>;
  /** Its last write kept a task waiting, so none waits again until it has caught up. */
  #isSlow = false;
  #isClosed = false;
  #lost = 0;
  /** Says why entries were first lost. */
  #failure?: string;

  constructor(
    readonly name: string,
    private readonly store: LogStore,
    private readonly warn: (message: string) => void,
  ) {}

  add(entry: LogEntry): void {
    this.#entries.push(entry);
    this.#writeAfter(milliseconds.gathering);
  }

  /** Writes what has gathered if that is quick, so that SQL which reads the log finds it there. */
  async flush(): Promise<void> {
    if (this.#isSlow || this.#entries.length === 0) return;
    const hasEnded = await within(
      milliseconds.patience,
      this.#write().then(() => true),
    );
    if (!hasEnded) this.#isSlow = true;
  }

  /** Writes the first entries, and throws if they are refused. */
  async prove(remedy: string): Promise<void> {
    await within(milliseconds.proving, this.#write());
    if (this.#failure !== undefined) throw new UserError(`${this.#failure} ${remedy}`);
  }

  /** Waits for as long as entries go in, and no longer than a moment after a cancel. Then it says what is missing. */
  async close(signal: AbortSignal): Promise<void> {
    let [left, since] = [this.#entries.length, Date.now()];
    while (left > 0 && Date.now() - since < (signal.aborted ? milliseconds.moment : milliseconds.closing)) {
      await within(milliseconds.moment, this.#write());
      if (this.#entries.length < left) [left, since] = [this.#entries.length, Date.now()];
      else await sleep(milliseconds.gathering);
    }
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.store.close?.().catch(() => {});
    if (this.#lost + left === 0) return;
    const cause = left > 0 ? ' Another connection kept it locked.' : '';
    this.warn(`The log ${this.name} lacks ${formatCount(this.#lost + left)} of this run's entries.${cause}`);
  }

  #writeAfter(delay: number): void {
    if (this.#isClosed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#write();
    }, delay);
  }

  #write(): Promise<void> {
    this.#writing ??= this.#writeAll().finally(() => {
      this.#writing = undefined;
    });
    return this.#writing;
  }

  async #writeAll(): Promise<void> {
    while (this.#entries.length > 0 && !this.#isClosed) {
      const [batch, since] = [this.#entries.slice(0, entriesPerWrite), Date.now()];
      try {
        if (await this.store.write(batch)) this.#entries.splice(0, batch.length);
        else return this.#retryLater(Date.now() - since);
      } catch (error) {
        if (!this.#isClosed) this.#lose(messageOf(error));
      }
    }
    this.#isSlow = false;
  }

  /** Tries a locked store again later: the longer this try took, the later. */
  #retryLater(took: number): void {
    this.#isSlow = took > milliseconds.moment;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writeAfter(milliseconds.gathering + 10 * took);
  }

  /** All that is waiting goes, since each further write would take as long to fail. Later entries get a new try. */
  #lose(cause: string): void {
    this.#lost += this.#entries.splice(0).length;
    if (this.#failure !== undefined) return;
    this.#failure = `The log ${this.name} cannot be written. ${cause}`;
    this.warn(this.#failure);
  }
}
