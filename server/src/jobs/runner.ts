import type { Preview, RunQuestions } from '@millrace/shared/api';
import { emptyRecord, type Run } from '@millrace/shared/runs';
import { removeAbandonedScratch } from '../disk/scratch.ts';
import { doubtsIn } from '../runs/restart/doubts.ts';
import { StatusError, UserError } from '../user-error.ts';
import { History } from './history.ts';
import { LogViews } from './log-views.ts';
import type { PreviewJob, RunJob } from './protocol.ts';
import { lastCheckpoint } from './resumption.ts';
import { newRun } from './run-ids.ts';
import { supervise } from './supervise.ts';
import { Worker } from './worker.ts';

interface LiveRun {
  run: Run;
  readonly cancellation: AbortController;
}

/** How many may go on at once. Each takes a process, with memory of its own. */
const usualLimits = { runs: 16, previews: 32 };

/** A server's runs and previews. It keeps one child process ready, so that neither waits for a start. */
export class Runner {
  readonly logs: LogViews;
  readonly #history: History;
  readonly #live = new Map<string, LiveRun>();
  readonly #closing = new AbortController();
  readonly #pending = new Set<Promise<unknown>>();
  readonly #limits: typeof usualLimits;
  #previews = 0;
  #spare: Worker | undefined = new Worker();
  /** Kept in memory too, so that a run can be seen to end even if it was refused, or its history cannot be written. */
  #last: Run | undefined;

  constructor(root: string, limits = usualLimits) {
    this.#limits = limits;
    this.#history = new History(root);
    this.logs = new LogViews(this.#history);
    this.#track(removeAbandonedScratch());
  }

  /** The run goes on whether or not anyone watches. */
  start(file: string, request: Omit<RunJob, 'kind' | 'run'>): Run {
    if ([...this.#live.values()].some(({ run }) => run.file === file)) {
      throw new UserError(`${file} is already running. Wait for that run, or cancel it.`);
    }
    if (this.#live.size >= this.#limits.runs) {
      throw new StatusError(
        429,
        `This server runs at most ${this.#limits.runs} packages at once. Wait for one to end, or cancel one.`,
      );
    }
    const identity = newRun(file);
    const live = { run: emptyRecord(identity), cancellation: new AbortController() };
    const { id } = live.run;
    this.#live.set(id, live);
    const running = supervise(
      this.#takeWorker(),
      { ...request, kind: 'run', run: identity },
      live.cancellation.signal,
      { onProgress: (run) => Object.assign(live, { run }) },
    );
    this.#track(
      running.then((run) => {
        this.#live.delete(id);
        this.#last = run;
      }),
    );
    this.#keepSpare();
    return live.run;
  }

  async get(id: string): Promise<Run> {
    const run = await this.#find(id);
    if (!run) throw new UserError('That run is no longer in the history.');
    return run;
  }

  /** Newest first. */
  async list(file: string): Promise<Run[]> {
    const runs = await Promise.all((await this.idsOf(file)).map((id) => this.#find(id)));
    return runs.filter((run) => run !== undefined);
  }

  /** Newest first. */
  async idsOf(file: string): Promise<string[]> {
    const own = [...this.#live.values(), { run: this.#last }].flatMap(({ run }) => (run?.file === file ? run.id : []));
    return [...new Set([...own, ...(await this.#history.idsOf(file))])].sort().reverse();
  }

  /** A restart takes up the latest run, which may not be the one that the user is looking at. */
  async requireLatest(file: string, id: string): Promise<void> {
    const [latest] = await this.idsOf(file);
    if (id !== latest) throw new UserError(`That is no longer the latest run of ${file}, so it cannot be resumed.`);
  }

  /** It throws if the run cannot be resumed. */
  async doubtsAbout(file: string, id: string, signal: AbortSignal): Promise<RunQuestions['doubts']> {
    await this.requireLatest(file, id);
    return doubtsIn((await lastCheckpoint(this.#history, file, signal)).checkpoint);
  }

  async cancel(id: string): Promise<void> {
    const live = this.#live.get(id);
    if (live) return live.cancellation.abort();
    if ((await this.get(id)).status === 'running') {
      throw new UserError('Another Millrace process started that run. Cancel it there.');
    }
  }

  /** A preview leaves nothing behind in its process, which therefore becomes the spare again. */
  async preview(job: PreviewJob, abandoned: AbortSignal): Promise<Preview> {
    if (this.#previews >= this.#limits.previews)
      throw new StatusError(
        429,
        `This server makes at most ${this.#limits.previews} previews at once. Try again shortly.`,
      );
    const worker = this.#takeWorker();
    this.#previews++;
    const performing = worker.perform(job, AbortSignal.any([abandoned, this.#closing.signal]));
    this.#track(performing.then(() => (this.#keepSpare(worker) ? undefined : worker.stop())));
    const ending = await performing.finally(() => this.#previews--);
    if (ending.kind === 'previewed') return ending.preview;
    throw new UserError('message' in ending ? ending.message : 'The preview gave no rows.');
  }

  /** Cancels whatever is going on, and waits for it. */
  async close(): Promise<void> {
    this.#closing.abort();
    for (const { cancellation } of this.#live.values()) cancellation.abort();
    await Promise.allSettled([...this.#pending, this.#spare?.stop()]);
  }

  async #find(id: string): Promise<Run | undefined> {
    const own = this.#live.get(id)?.run ?? (this.#last?.id === id ? this.#last : undefined);
    return own ?? (await this.logs.liveRecord(id)) ?? this.#history.get(id);
  }

  #takeWorker(): Worker {
    const worker = this.#spare?.isAlive ? this.#spare : new Worker();
    this.#spare = undefined;
    return worker;
  }

  /** Says whether the offered worker was kept. */
  #keepSpare(offered?: Worker): boolean {
    if (!this.#closing.signal.aborted) this.#spare ??= offered?.isAlive ? offered : new Worker();
    return this.#spare === offered;
  }

  #track(work: Promise<unknown>): void {
    this.#pending.add(work);
    void Promise.allSettled([work]).then(() => this.#pending.delete(work));
  }
}
