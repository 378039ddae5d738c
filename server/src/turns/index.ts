import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { UserError } from '../user-error.ts';
import type { Claim, Claimant, Obstacle } from './claim.ts';
import { TableClaim } from './table-claim.ts';
import { Claims, type Target } from './targets.ts';

export type { Target };

const pauseMilliseconds = 150;

/** How many tries in a row may find the holder stalled, before that is taken for a deadlock. */
const stalledTries = 20;

/** Two runs that do the same at the same moment must not go on doing so. */
const jittered = (amount: number): number => amount * (1 + Math.random());

const phraseOf = ({ target, holder }: Obstacle): string =>
  `${holder.name ?? 'another run'}, which is writing ${target}`;

/** Takes all of the claims or none, so that two runs never each hold a part of what both need. */
async function takeAll(claims: Claims['all']): Promise<Obstacle | undefined> {
  const taken: Claim[] = [];
  for (const [claim, { onFailure }] of claims) {
    try {
      const obstacle = await claim.take();
      if (!obstacle) taken.push(claim);
      else return await Promise.all(taken.map((each) => each.release())).then(() => obstacle);
    } catch (error) {
      claims.delete(claim);
      await claim.close();
      onFailure(error);
    }
  }
  return undefined;
}

/**
 * Makes one run take turns with every other that writes the same files or tables, in any process. Within the run, a
 * lock has any number of owners, and lasts until the last lets go.
 */
export class Turns {
  readonly #claimant: Claimant;
  readonly #held = new Map<Claim, Set<object>>();
  /** Two tasks that reached for one lock at once would take each other for another run. */
  readonly #taking = pLimit(1);

  constructor(claimant: Claimant) {
    this.#claimant = claimant;
  }

  /** Waits until no other run has any of the targets, and keeps them until the work ends. Calls may be nested. */
  async during<Result>(
    targets: readonly Target[],
    onWait: (text: string) => void,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const owner = {};
    try {
      await this.take(owner, targets, onWait);
      return await work();
    } finally {
      await this.release(owner);
    }
  }

  /** For an owner that has none yet, and that must be released even if this fails. Gives the keys of each target's locks. */
  async take(owner: object, targets: readonly Target[], onWait: (text: string) => void): Promise<Claims['keys']> {
    if (targets.length === 0) return new Map();
    return this.#taking(async () => {
      // None may go while it is being counted on.
      for (const owners of this.#held.values()) owners.add(owner);
      const claims = new Claims(this.#claimant, [...this.#held.keys()]);
      try {
        await claims.gather(targets);
        const needed = new Set([...claims.keys.values()].flat());
        await this.release(owner, ({ keys }) => !keys.some((key) => needed.has(key)));
        await this.#wait(claims, onWait);
      } catch (error) {
        await Promise.allSettled([...claims.all.keys()].map((claim) => claim.close()));
        throw error;
      }
      for (const claim of claims.all.keys()) this.#held.set(claim, new Set([owner]));
      return claims.keys;
    });
  }

  /** Lets `heir` keep all that `owner` has. */
  share(owner: object, heir: object): void {
    for (const owners of this.#held.values()) if (owners.has(owner)) owners.add(heir);
  }

  async release(owner: object, isMeant = (_: Claim): boolean => true): Promise<void> {
    for (const [claim, owners] of this.#held) if (isMeant(claim)) owners.delete(owner);
    await this.#close((_, owners) => owners.size === 0);
  }

  /** Throws if one of the owner's locks has been lost along with its connection. Call it before saving anything. */
  async confirm(owner: object): Promise<void> {
    await Promise.all([...this.#held].map(([claim, owners]) => owners.has(owner) && claim.confirm()));
  }

  /** Closes the sessions that hold locks on tables. Later work takes those that it needs afresh. */
  leaveDatabases(): Promise<void> {
    return this.#close((claim) => claim instanceof TableClaim);
  }

  async #close(isDue: (claim: Claim, owners: ReadonlySet<object>) => boolean): Promise<void> {
    const due = [...this.#held].flatMap(([claim, owners]) => (isDue(claim, owners) ? claim : []));
    for (const claim of due) this.#held.delete(claim);
    await Promise.allSettled(due.map((claim) => claim.close()));
  }

  /** Only a run that holds some locks while it waits for others can be part of a deadlock. */
  async #wait({ all }: Claims, onWait: (text: string) => void): Promise<void> {
    let obstacle = await takeAll(all);
    if (!obstacle) return;
    const announce = (isStalled: boolean): Promise<unknown> =>
      Promise.allSettled([...this.#held.keys()].map((claim) => claim.announce(isStalled)));
    const patience = jittered(stalledTries);
    let [stalls, told] = [0, ''];
    await announce(true);
    try {
      for (; obstacle; obstacle = await takeAll(all)) {
        const phrase = phraseOf(obstacle);
        if (phrase !== told) onWait(`Waiting for ${phrase}`);
        told = phrase;
        stalls = obstacle.holder.isStalled && this.#held.size > 0 ? stalls + 1 : 0;
        if (stalls > patience) {
          throw new UserError(
            `It gave up waiting for ${phrase}. That run is waiting too, perhaps for what this one writes. Run it again.`,
          );
        }
        await setTimeout(jittered(pauseMilliseconds), undefined, { signal: this.#claimant.signal });
      }
    } finally {
      await announce(false);
    }
  }
}
