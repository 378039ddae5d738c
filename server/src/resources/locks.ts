import { UserError } from '../user-error.ts';
import type { Activity } from './stalls.ts';

/** Whoever holds a lock: one task's loan, or a transaction. */
export interface Keeper {
  /** Present for a transaction: "the transaction of Load". */
  readonly title?: string;
}

export interface Want {
  readonly key: string;
  /** What messages call the thing. */
  readonly target: string;
  readonly keeper: Keeper;
  /** Others that say so may hold it at the same time. */
  readonly isShared?: boolean;
  /** The task only waits for it to be free, and rather than wait for ever goes on. */
  readonly isOptional?: boolean;
}

interface Obstacle {
  readonly want: Want;
  readonly rival: Keeper;
}

/** A task that may have to wait. */
export interface Waiter {
  readonly activity: Activity;
  readonly isInTransaction: boolean;
  /** The transactions that it lies within and stays outside of. They cannot end before it does. */
  readonly suspended: readonly Keeper[];
}

export const deadlockMessage = (target: string, { title = 'another task' }: Keeper): string =>
  `It needs ${target}, which ${title} has locked, and that cannot end while this task waits. Make the task part of that transaction, or run it afterwards.`;

/** The locks by which the tasks of one run stay out of each other's way. */
export class Locks {
  readonly #signal: AbortSignal;
  /** By key: whether each keeper shares it. */
  readonly #held = new Map<string, Map<Keeper, boolean>>();
  /** The longest waiting is first. */
  readonly #queue: (() => void)[] = [];

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    signal.addEventListener('abort', () => this.#wake());
  }

  /** Takes all of the locks at once, so that no two tasks each hold a part of what both need. */
  async take(all: readonly Want[], { activity, isInTransaction, suspended }: Waiter): Promise<void> {
    let wants = all;
    let hasGivenUp = false;
    let stopWaiting: (() => void) | undefined;
    const lasting = (): Obstacle[] => this.#obstaclesTo(wants).filter(({ rival }) => rival.title);
    const giveUp = (): void => {
      hasGivenUp = true;
      this.#wake();
    };
    try {
      for (;;) {
        this.#signal.throwIfAborted();
        const hopeless = lasting().filter(({ rival }) => hasGivenUp || suspended.includes(rival));
        const needed = hopeless.find(({ want }) => !want.isOptional);
        if (needed) throw new UserError(deadlockMessage(needed.want.target, needed.rival));
        wants = wants.filter((each) => !hopeless.some(({ want }) => want === each));
        hasGivenUp = false;
        if (this.#obstaclesTo(wants).length === 0) break;
        stopWaiting ??= activity.waitFor({
          isInTransaction,
          isForTransaction: () => lasting().length > 0,
          isHarmless: () => lasting().every(({ want }) => want.isOptional),
          giveUp,
        });
        await new Promise<void>((resolve) => this.#queue.push(resolve));
      }
      for (const want of wants) if (!want.isOptional) this.#grant(want);
    } finally {
      stopWaiting?.();
    }
  }

  release(keeper: Keeper): void {
    for (const [key, keepers] of this.#held) if (keepers.delete(keeper) && keepers.size === 0) this.#held.delete(key);
    this.#wake();
  }

  #obstaclesTo(wants: readonly Want[]): Obstacle[] {
    return wants.flatMap((want) =>
      [...(this.#held.get(want.key) ?? [])].flatMap(([rival, shares]) =>
        rival === want.keeper || (shares && want.isShared) ? [] : { want, rival },
      ),
    );
  }

  #grant({ key, keeper, isShared = false }: Want): void {
    const keepers = this.#held.get(key) ?? new Map<Keeper, boolean>();
    this.#held.set(key, keepers.set(keeper, isShared && keepers.get(keeper) !== false));
  }

  #wake(): void {
    for (const tryAgain of this.#queue.splice(0)) tryAgain();
  }
}
