import pLimit from 'p-limit';
import { limitMemory } from '../engine/open-workbench.ts';
import type { Workbench } from '../engine/workbench.ts';
import type { Activity } from './stalls.ts';
import type { Workbenches } from './workbenches.ts';

/** With less than this for each, flows would run out of memory together that do not one after another. */
const bytesPerFlow = 384 * 2 ** 20;

/** The data flows that are running share one DuckDB, which divides the memory limit and the processors among them. */
export class SharedEngine {
  readonly #workbenches: Workbenches;
  readonly #memoryLimit: string | undefined;
  readonly #admit = pLimit(1);
  /** It lasts until no flow is running, and all its memory is then given back. */
  #current: { readonly opening: Promise<Workbench>; users: number } | undefined;

  constructor(workbenches: Workbenches, memoryLimit: string | undefined) {
    this.#workbenches = workbenches;
    this.#memoryLimit = memoryLimit;
  }

  use<Result>(activity: Activity, work: (workbench: Workbench) => Promise<Result>): Promise<Result> {
    activity.pause();
    return this.#admit(async () => {
      activity.resume();
      this.#current ??= { opening: this.#open(), users: 0 };
      const engine = this.#current;
      engine.users++;
      try {
        const workbench = await (await engine.opening).openSibling();
        return await work(workbench).finally(() => workbench.close());
      } finally {
        if (--engine.users === 0) {
          this.#current = undefined;
          await engine.opening.then((first) => first.close());
        }
      }
    });
  }

  async #open(): Promise<Workbench> {
    const first = await this.#workbenches.take();
    try {
      if (this.#memoryLimit !== undefined) await limitMemory(first, this.#memoryLimit);
      const [[bytes] = []] = await first.query(`SELECT parse_formatted_bytes(current_setting('memory_limit'))`);
      this.#admit.concurrency = Math.max(1, Math.floor(Number(bytes) / bytesPerFlow));
      return first;
    } catch (error) {
      await first.close();
      throw error;
    }
  }
}
