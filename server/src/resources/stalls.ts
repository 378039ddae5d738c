const tickMilliseconds = 250;

/** How many ticks the whole run must stand still for. Between two tasks, nothing is at work for a moment. */
const patience = { harmless: 2, costly: 12 };

/** A wait for something that only other tasks of the run can bring about. */
export interface Wait {
  /** Giving it up fails nothing. */
  isHarmless(): boolean;
  /** Whether what it waits for is held by a transaction, rather than by a task that may be waiting in turn. */
  isForTransaction(): boolean;
  readonly isInTransaction: boolean;
  giveUp(): void;
}

/**
 * Ends the deadlocks of one run. A transaction keeps its locks while it waits for a task, a handler or a free slot, so
 * no order of locking rules them out. They all look the same, though: some tasks wait, and none is at work.
 */
export class Stalls {
  #working = 0;
  #stillTicks = 0;
  #timer: NodeJS.Timeout | undefined;
  readonly #waits = new Set<Wait>();

  count(change: 1 | -1): void {
    this.#working += change;
    this.#stillTicks = 0;
  }

  /** Gives the function that ends the watch. */
  watch(wait: Wait): () => void {
    this.#waits.add(wait);
    this.#timer ??= setInterval(() => this.#tick(), tickMilliseconds);
    return () => {
      this.#waits.delete(wait);
      if (this.#waits.size > 0) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
    };
  }

  #tick(): void {
    this.#stillTicks = this.#working > 0 ? 0 : this.#stillTicks + 1;
    if (this.#stillTicks < patience.harmless) return;
    const waits = [...this.#waits].filter((wait) => wait.isForTransaction());
    const cheapest = waits.findLast(({ isInTransaction }) => !isInTransaction) ?? waits.at(-1);
    const chosen = waits.find((wait) => wait.isHarmless()) ?? (this.#stillTicks >= patience.costly && cheapest);
    if (!chosen) return;
    this.#stillTicks = 0;
    chosen.giveUp();
  }
}

/** One package, container or task, which is at work unless it is waiting for some other part of the run. */
export class Activity {
  readonly #stalls: Stalls;
  /** It starts out paused. */
  #pauses = 1;

  constructor(stalls: Stalls) {
    this.#stalls = stalls;
  }

  pause(): void {
    if (this.#pauses++ === 0) this.#stalls.count(-1);
  }

  resume(): void {
    if (--this.#pauses === 0) this.#stalls.count(1);
  }

  async pausedFor<Result>(work: () => Promise<Result>): Promise<Result> {
    this.pause();
    try {
      return await work();
    } finally {
      this.resume();
    }
  }

  /** Pauses until the function that it gives is called. */
  waitFor(wait: Wait): () => void {
    const unwatch = this.#stalls.watch(wait);
    this.pause();
    return () => {
      unwatch();
      this.resume();
    };
  }
}
