import { activeLogProviders, type Id, type LogProvider } from '@millrace/shared/document';
import { isTaskStep, isWithin, type Place } from '@millrace/shared/runs';
import type { Access } from '../access.ts';
import { Emitter } from '../events/emitter.ts';
import type { EventLog } from '../events/log.ts';
import { messageOf, UserError } from '../user-error.ts';
import type { Evaluator } from '../variables/evaluator.ts';
import { logRemedy } from '../variables/switches.ts';
import type { Scope } from '../workspace/index.ts';
import { ofMessage } from './occurrences.ts';
import { PackageLog } from './package-log.ts';
import { LogQueue } from './queue.ts';
import { storeOf } from './stores.ts';

/** One execution of a package. */
export interface LoggedRun {
  readonly scope: Scope;
  readonly evaluator: Evaluator;
  readonly access: Access;
  readonly log: EventLog;
  readonly signal: AbortSignal;
}

/**
 * The logs of a whole run, by their stores' keys. They stay open until the outermost package ends, since one that a
 * called package wrote to may be locked by its caller's transaction.
 */
type Queues = Map<string, Promise<LogQueue>>;

/** What each package that is under way hands on to those that it calls. */
const underWay = new WeakMap<LoggedRun, { readonly all: Queues; readonly packageLog?: PackageLog }>();

/** SSIS's DTSExecResult. */
const results = { succeeded: 0, failed: 1, cancelled: 3 };

async function queueFor(run: LoggedRun, provider: LogProvider, all: Queues): Promise<LogQueue> {
  try {
    const store = await storeOf(run, provider);
    const warn = (message: string): void => new Emitter(run.log).warning(message);
    const queue = all.get(store.key) ?? store.open().then(() => new LogQueue(provider.name, store, warn));
    all.set(store.key, queue);
    return await queue.catch((error: unknown) => {
      all.delete(store.key);
      throw error;
    });
  } catch (error) {
    run.signal.throwIfAborted();
    const { name } = provider;
    throw new UserError(`The log ${name} cannot be opened. ${messageOf(error)} ${logRemedy(run.scope, name)}`, {
      cause: error,
    });
  }
}

/** Gives the queue of each provider, by id. Those that stand for the run's own log need none. */
async function openLogs(run: LoggedRun, at: Place, all: Queues): Promise<Map<Id, LogQueue>> {
  const queues = new Map<Id, LogQueue>();
  for (const [id, provider] of activeLogProviders(run.evaluator.formulas.document)) {
    if (provider.kind !== 'runLog') queues.set(id, await queueFor(run, provider, all));
    else if (at.length === 0) new Emitter(run.log).info(`This log takes the place of ${provider.name}.`);
  }
  return queues;
}

/** Records the work from PackageStart to PackageEnd. What it throws is an error that no event has told of yet. */
async function recording(run: LoggedRun, at: Place, packageLog: PackageLog, work: () => Promise<void>): Promise<void> {
  const { log, signal } = run;
  let state: keyof typeof results = 'failed';
  const stopListening = log.listen({
    hear(event) {
      packageLog.hear(event);
      if (event.kind === 'ended' && event.at.length === at.length && isWithin(event.at, at)) state = event.state;
    },
  });
  packageLog.announce({ event: 'PackageStart', message: 'Beginning of package execution.' });
  try {
    await work();
  } catch (error) {
    if (signal.aborted) state = 'cancelled';
    else packageLog.record(ofMessage('error', log.secrets.redact(messageOf(error))));
    throw error;
  } finally {
    stopListening();
    packageLog.announce({ event: 'PackageEnd', message: 'End of package execution.', datacode: results[state] });
  }
}

/**
 * Does `work`, which validates and runs the package at `at`, and meanwhile writes its events to its own logs and its
 * caller's. It throws before any work if a log cannot be opened. One that fails later gives a warning.
 */
export async function withLogProviders(
  { run, at, caller }: { readonly run: LoggedRun; readonly at: Place; readonly caller?: LoggedRun },
  work: () => Promise<void>,
): Promise<void> {
  const outer = caller && underWay.get(caller);
  const all: Queues = outer?.all ?? new Map();
  const inherited = outer?.packageLog?.outletsOf(at.findLast(isTaskStep)) ?? [];
  try {
    const queues = await openLogs(run, at, all);
    if (queues.size === 0 && inherited.length === 0) {
      underWay.set(run, { all });
      return await work();
    }
    const { formulas } = run.evaluator;
    const system = run.evaluator.systemValues(undefined);
    const packageLog = new PackageLog({ document: formulas.document, at, system, queues, inherited });
    underWay.set(run, { all, packageLog });
    await recording(run, at, packageLog, async () => {
      // Only the outermost package can be sure that no transaction of this run is in the way.
      if (!outer) for (const queue of queues.values()) await queue.prove(logRemedy(run.scope, queue.name));
      await work();
    });
  } finally {
    if (!outer) await Promise.all([...all.values()].map(async (queue) => (await queue).close(run.signal)));
  }
}

/** For a task that is about to start, and may read a log: it waits a moment for the entries so far to be written. */
export const flushLogs = (run: LoggedRun): Promise<void> | undefined => underWay.get(run)?.packageLog?.flush();
