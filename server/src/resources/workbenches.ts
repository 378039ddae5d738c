import { openWorkbench, type Workbench } from '../engine/index.ts';

/** Lends each piece of work an empty workbench, which may have been opened ahead of need. */
export class Workbenches {
  #ready: Promise<Workbench> | undefined;

  openAhead(): void {
    this.#ready ??= openWorkbench();
    // Whoever borrows it hears of the failure.
    this.#ready.catch(() => {});
  }

  /** Whoever takes one closes it. */
  take(): Promise<Workbench> {
    const opening = this.#ready ?? openWorkbench();
    this.#ready = undefined;
    return opening;
  }

  async use<Result>(work: (workbench: Workbench) => Promise<Result>): Promise<Result> {
    const workbench = await this.take();
    try {
      return await work(workbench);
    } finally {
      await workbench.close();
    }
  }

  async close(): Promise<void> {
    if (this.#ready) await this.use(async () => {});
  }
}

/** Lends a workbench that is opened only if it is asked for, as most packages evaluate nothing outside their flows. */
export async function withLazyWorkbench<Result>(
  use: (workbench: () => Promise<Workbench>) => Promise<Result>,
): Promise<Result> {
  let opening: Promise<Workbench> | undefined;
  try {
    return await use(() => {
      opening ??= openWorkbench();
      return opening;
    });
  } finally {
    await opening?.then((workbench) => workbench.close());
  }
}
