import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type EventOf, keyOf } from '@millrace/shared/runs';
import { removeAbandonedScratch } from '../disk/scratch.ts';
import { type Ending, type FromChild, type Job, type Progress, savingPatience, type ToChild } from './protocol.ts';

/** How long a child has to stop by itself before it is killed. */
const patience = 1200;

/** The build puts child.js beside every other chunk. Source needs a loader. */
function forkChild(): ChildProcess {
  const fromSource = import.meta.url.endsWith('.ts');
  const loader = fromSource ? ['--import', pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href] : [];
  const entry = fileURLToPath(new URL(`./child.${fromSource ? 'ts' : 'js'}`, import.meta.url));
  // Each statement of the engine occupies a thread of libuv's pool, whose four would hold parallel tasks up.
  const env = { UV_THREADPOOL_SIZE: '64', ...process.env };
  return fork(entry, { env, execArgv: loader, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
}

/** A child process, which starts loading at once. */
export class Worker {
  readonly #child = forkChild();
  /** Says how the process ended, once its temporary files are gone. */
  readonly #ended: Promise<string>;
  #hasAnswered = false;

  constructor() {
    this.#ended = new Promise<string>((resolve) => {
      this.#child.on('exit', (code, signal) => resolve(signal ? `signal ${signal}` : `exit code ${code}`));
      this.#child.on('error', ({ message }) => resolve(message));
    }).finally(removeAbandonedScratch);
  }

  get isAlive(): boolean {
    return this.#child.connected && !this.#child.killed;
  }

  async perform(job: Job, signal: AbortSignal, onProgress?: (progress: Progress) => void): Promise<Ending> {
    const child = this.#child;
    /** The latest of each task under way. */
    const activities = new Map<string, EventOf<'activity'>>();
    const isSaving = (): boolean => [...activities.values()].some((each) => each.isSaving);
    let cause: string | undefined;
    let killing: NodeJS.Timeout | undefined;
    let timingOut: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      this.#send({ kind: 'cancel' });
      const latest = performance.now() + savingPatience;
      killing = setInterval(() => (isSaving() && performance.now() < latest) || child.kill('SIGKILL'), patience);
    };
    const timeOut = ({ activity, blockingLimit }: EventOf<'activity'>): void => {
      cause = `${activity.text}: SQLite did not answer within ${blockingLimit} s, so the run was stopped. Raise the command timeout, or set it to 0.`;
      child.kill('SIGKILL');
    };
    const answered = new Promise<Ending>((resolve) => {
      child.on('message', (message: FromChild) => {
        this.#hasAnswered = true;
        if (message.kind !== 'event' && message.kind !== 'secret' && message.kind !== 'alive') return resolve(message);
        const event = message.kind === 'event' ? message.event : undefined;
        if (event?.kind === 'activity') activities.set(keyOf(event.at), event);
        if (event?.kind === 'ended') activities.delete(keyOf(event.at));
        clearTimeout(timingOut);
        const [longest] = [...activities.values()].sort((a, b) => (b.blockingLimit ?? 0) - (a.blockingLimit ?? 0));
        if (longest?.blockingLimit) timingOut = setTimeout(timeOut, longest.blockingLimit * 1000 + patience, longest);
        onProgress?.(message);
      });
    });
    const died = this.#ended.then((how): Ending => {
      const unexpected = `The engine's process ended unexpectedly (${how}). If the machine ran out of memory, set a lower memory limit.`;
      return { kind: 'died', message: cause ?? unexpected };
    });

    this.#send(job);
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    try {
      return await Promise.race([answered, died]);
    } finally {
      signal.removeEventListener('abort', cancel);
      clearInterval(killing);
      clearTimeout(timingOut);
      child.removeAllListeners('message');
    }
  }

  /** Call it only between jobs. A child that may still be loading has nothing to lose, and is not waited for. */
  async stop(): Promise<void> {
    const kill = (): boolean => this.#child.kill('SIGKILL');
    if (this.#hasAnswered && this.#child.connected) this.#child.disconnect();
    else kill();
    const killing = setTimeout(kill, patience);
    await this.#ended;
    clearTimeout(killing);
  }

  #send(message: ToChild): void {
    // A child that has died is noticed on `exit`.
    this.#child.send(message, () => {});
  }
}
