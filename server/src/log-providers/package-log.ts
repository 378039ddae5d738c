import { enclosingTasks, type Id, type LogColumn, type Logging, type PackageDocument } from '@millrace/shared/document';
import { isCallStep, isTaskStep, isWithin, type Place, type RunEvent } from '@millrace/shared/runs';
import type { Value } from '@millrace/shared/types';
import { guidOfTask, localTimestamp } from '../variables/system.ts';
import { type LogEntry, printable } from './entry.ts';
import { type Occurrence, occurrencesOf } from './occurrences.ts';
import type { LogQueue } from './queue.ts';

/** A log, with the choice of events that go to it. */
export interface Outlet {
  readonly queue: LogQueue;
  readonly filter: Omit<Logging, 'providers'>;
}

interface Subject {
  readonly document: PackageDocument;
  readonly at: Place;
  /** The package's `System::` variables. */
  readonly system: ReadonlyMap<string, Value>;
  /** By provider id. */
  readonly queues: ReadonlyMap<Id, LogQueue>;
  /** Those of the task that calls it. */
  readonly inherited: readonly Outlet[];
}

const takes = ({ filter }: Outlet, event: string): boolean =>
  filter.events.includes(event) !== Boolean(filter.excludesEvents);

/** Turns the events of one execution of a package into entries. A package that it calls has one of its own. */
export class PackageLog {
  readonly #outlets = new Map<Id | undefined, readonly Outlet[]>();

  constructor(private readonly subject: Subject) {}

  /** Where the package, or one of its tasks, logs to. */
  outletsOf(taskId: Id | undefined): readonly Outlet[] {
    const outlets = this.#outlets.get(taskId) ?? this.#findOutlets(taskId);
    this.#outlets.set(taskId, outlets);
    return outlets;
  }

  hear(event: RunEvent): void {
    const { document, at } = this.subject;
    const within = event.at.slice(at.length);
    if (within.some(isCallStep) || !isWithin(event.at, at)) return;
    const taskId = within.findLast(isTaskStep);
    for (const occurrence of occurrencesOf(event, document, taskId)) this.record(occurrence, taskId, event.time);
  }

  record(occurrence: Occurrence, taskId?: Id, time = Date.now()): void {
    const sources = occurrence.climbs ? [undefined, ...enclosingTasks(this.subject.document, taskId)] : [taskId];
    for (const source of sources.reverse()) {
      const outlets = this.outletsOf(source).filter((each) => takes(each, occurrence.event));
      // A called package often names the same log as its caller.
      for (const [queue, { filter }] of new Map(outlets.reverse().map((each) => [each.queue, each])))
        queue.add(this.#entry(occurrence, source, time, filter.omittedColumns?.[occurrence.event]));
    }
  }

  /** For PackageStart and PackageEnd, which every log gets. */
  announce(occurrence: Occurrence): void {
    for (const queue of this.#queues()) queue.add(this.#entry(occurrence, undefined, Date.now()));
  }

  async flush(): Promise<void> {
    await Promise.all(this.#queues().map((queue) => queue.flush()));
  }

  #queues(): LogQueue[] {
    return [...new Set([...this.subject.queues.values(), ...this.outletsOf(undefined).map(({ queue }) => queue)])];
  }

  #findOutlets(taskId: Id | undefined): readonly Outlet[] {
    const { document, queues, inherited } = this.subject;
    const task = document.tasks[taskId ?? ''];
    const { loggingMode, logging } = task ?? document;
    if (loggingMode === 'disabled') return [];
    if (loggingMode !== 'enabled') return task ? this.outletsOf(task.parent) : inherited;
    const { providers, ...filter } = logging ?? { providers: [], events: [] };
    const own = providers.flatMap((id) => queues.get(id) ?? []).map((queue) => ({ queue, filter }));
    return [...own, ...inherited];
  }

  #entry(occurrence: Occurrence, taskId: Id | undefined, time: number, omitted: readonly LogColumn[] = []): LogEntry {
    const { event, message = '', datacode = 0 } = occurrence;
    const system = (name: string): string => this.subject.system.get(`System::${name}`) ?? '';
    const kept = (column: LogColumn, text: string): string => (omitted.includes(column) ? '' : printable(text));
    const task = this.subject.document.tasks[taskId ?? ''];
    return {
      event,
      computer: kept('Computer', system('MachineName')),
      operator: kept('Operator', system('UserName')),
      source: kept('SourceName', task?.name ?? system('PackageName')),
      sourceid: kept('SourceID', task ? guidOfTask(system('PackageName'), taskId) : system('PackageID')),
      executionid: kept('ExecutionID', system('ExecutionInstanceGUID')),
      time: localTimestamp(new Date(time)),
      datacode,
      message: kept('MessageText', message),
    };
  }
}
