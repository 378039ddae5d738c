import type { Turns } from '../turns/index.ts';
import { BlockingWatch } from './blocking.ts';
import { type Keeper, Locks } from './locks.ts';
import { SessionPool } from './pool.ts';
import { SharedEngine } from './shared-engine.ts';
import { Stalls } from './stalls.ts';
import type { Workbenches } from './workbenches.ts';

export interface Supplies {
  readonly signal: AbortSignal;
  readonly turns: Turns;
  readonly workbenches: Workbenches;
  readonly memoryLimit?: string;
}

/** What a whole run has to lend. */
export interface Stock {
  readonly turns: Turns;
  readonly engine: SharedEngine;
  readonly pool: SessionPool;
  readonly locks: Locks;
  readonly stalls: Stalls;
  readonly blocking: BlockingWatch;
}

export function stockOf({ signal, turns, workbenches, memoryLimit }: Supplies): Stock {
  const pool = new SessionPool(signal);
  const engine = new SharedEngine(workbenches, memoryLimit);
  return { turns, engine, pool, locks: new Locks(signal), stalls: new Stalls(), blocking: new BlockingWatch(pool) };
}

/** Gives up a keeper's locks: those against other runs first, so that the next task of this one finds them free. */
export async function releaseAll({ turns, locks }: Stock, keeper: Keeper): Promise<void> {
  await turns.release(keeper);
  locks.release(keeper);
}
