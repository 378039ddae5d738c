import type { EventOf, RunEvent } from './events.ts';
import { callersOf, isCallStep, isTaskStep, keyOf, type Place, recordedId } from './places.ts';
import type { Message, Run, RunIdentity, TaskRun } from './record.ts';

/** A loop can say the same thing without end, so each list takes only so many. */
const mostEntries = 1000;

function addMessage(messages: Message[], message: Message): void {
  if (messages.length < mostEntries) messages.push(message);
  else if (messages.length === mostEntries) messages.push({ message: 'Further messages are left out.' });
}

export const emptyRecord = ({ id, file, startedAt }: RunIdentity): Run => ({
  id,
  file,
  status: 'running',
  startedAt,
  milliseconds: 0,
  tasks: {},
  rowCounts: {},
  components: {},
  warnings: [],
  log: [],
  errorRows: [],
  leftOut: [],
  saved: [],
  inDoubt: [],
  variables: {},
});

/** A task under way. */
interface Open {
  readonly entry: TaskRun;
  readonly since: number;
  /** What the record had of a data flow's paths and components from earlier turns. */
  readonly before: { paths: Run['rowCounts']; components: Partial<Run['components']> };
  /** What a data flow has added to the record's paths, until it has saved those rows. */
  unsaved?: Run['rowCounts'];
}

/** The rows that a transaction has taken. */
interface Provisional {
  /** By destination. */
  readonly stored: Record<string, number>;
  readonly paths: Run['rowCounts'];
}

/** A run's record, as a function of its events alone. It stays small however many there are. */
export class RecordFold {
  readonly record: Run;
  readonly #open = new Map<string, Open>();
  /** How many commits of each target have not been settled. */
  readonly #doubts = new Map<string, number>();
  /** By transaction, for those that have not committed. */
  readonly #provisional = new Map<string, Provisional>();

  constructor(identity: RunIdentity) {
    this.record = emptyRecord(identity);
  }

  add(event: RunEvent): void {
    const { record } = this;
    record.milliseconds = event.time - Date.parse(record.startedAt);
    switch (event.kind) {
      case 'began':
        if (event.resumes) record.resumes = event.resumes.id;
        break;
      case 'started':
        this.#started(event);
        break;
      case 'passed':
        this.#passed(event);
        break;
      case 'ended':
        this.#ended(event);
        break;
      case 'message':
        this.#message(event);
        break;
      case 'committing':
      case 'committed':
      case 'undone':
        this.#saving(event);
        break;
      case 'rows':
        this.#rows(event);
        break;
      case 'redirected':
        this.#redirected(event);
        break;
      case 'leftOut':
        this.#leftOut(event);
        break;
      case 'variables':
        record.variables = event.values;
        break;
      case 'activity':
        record.activity = event.activity;
    }
  }

  #entry(at: Place, name: string): TaskRun | undefined {
    const id = at.at(-1);
    if (!isTaskStep(id)) return undefined;
    const [key, depth] = [recordedId(at, id), at.filter(isTaskStep).length - 1];
    this.record.tasks[key] ??= { name, depth, state: 'skipped', starts: 0, milliseconds: 0 };
    return this.record.tasks[key];
  }

  #started({ at, name, time }: EventOf<'started'>): void {
    const entry = this.#entry(at, name);
    if (!entry) return;
    Object.assign(entry, { state: 'running', starts: entry.starts + 1 });
    this.#open.set(keyOf(at), { entry, since: time, before: { paths: {}, components: {} } });
    this.record.activity = { text: name };
  }

  /** In a loop, a turn that ran says more than one that did not. */
  #passed({ at, name, state }: EventOf<'passed'>): void {
    const entry = this.#entry(at, name);
    if (entry?.starts === 0) entry.state = state;
  }

  #ended(event: EventOf<'ended'>): void {
    const { record } = this;
    const { at, error, state } = event;
    if (error) record.warnings = record.warnings.filter(({ message }) => message !== error.message);
    for (const key of at.length === 0 ? this.#open.keys() : [keyOf(at)]) this.#close(key, event);
    if (at.length > 0) return;
    for (const { stored, paths } of this.#provisional.values()) {
      for (const [key, rows] of Object.entries(stored)) {
        const component = record.components[key];
        if (component?.rows) component.rows -= rows;
      }
      if (state === 'cancelled') this.#takeBack(paths);
    }
    Object.assign(record, { status: state, error, activity: undefined });
    for (const [id, component] of Object.entries(record.components)) {
      if (id === error?.componentId) Object.assign(component, { state: 'failed', rows: undefined });
      else if (component.state === 'running') delete record.components[id];
    }
  }

  /** In a loop, the first failure stays on the record. */
  #close(key: string, { state, message, time }: EventOf<'ended'>): void {
    const open = this.#open.get(key);
    if (!open) return;
    this.#open.delete(key);
    const { entry, since, unsaved = {} } = open;
    if (state === 'cancelled') this.#takeBack(unsaved);
    entry.milliseconds += time - since;
    Object.assign(entry, entry.failures ? { state: 'failed' } : { state, message });
    if (state === 'failed') entry.failures = (entry.failures ?? 0) + 1;
  }

  /** After a cancel, paths count only what was kept. After a failure they stay, to show how far the rows came. */
  #takeBack(paths: Run['rowCounts']): void {
    const { rowCounts } = this.record;
    for (const [key, rows] of Object.entries(paths)) {
      const kept = (rowCounts[key] ?? 0) - rows;
      if (kept > 0) rowCounts[key] = kept;
      else delete rowCounts[key];
    }
  }

  /** An error is a warning unless the run ends with it. One from a called package points at the task that called it. */
  #message({ at, severity, message, componentId, taskId }: EventOf<'message'>): void {
    const { warnings, log } = this.record;
    const [caller] = callersOf(at);
    const said = caller ? { message, taskId: caller } : { message, componentId, taskId };
    if (severity === 'info') addMessage(log, said);
    else if (!warnings.some((each) => each.message === message)) addMessage(warnings, said);
  }

  #saving({ kind, target, transaction = '' }: EventOf<'committing' | 'committed' | 'undone'>): void {
    const { record } = this;
    if (kind === 'committed') this.#provisional.delete(transaction);
    if (target === '') return;
    const doubts = (this.#doubts.get(target) ?? 0) + (kind === 'committing' ? 1 : -1);
    if (doubts > 0) this.#doubts.set(target, doubts);
    else this.#doubts.delete(target);
    record.inDoubt = [...this.#doubts.keys()];
    const entry = record.saved.length < mostEntries ? target : 'others';
    if (kind === 'committed' && !record.saved.includes(entry)) record.saved.push(entry);
  }

  #rows({ at, paths, components, written, provisional }: EventOf<'rows'>): void {
    const { record } = this;
    const open = this.#open.get(keyOf(at));
    if (!open) return;
    const { before } = open;
    const counts = Object.entries(paths).map(([id, rows]) => [recordedId(at, id), rows] as const);
    for (const [key, rows] of counts) {
      before.paths[key] ??= record.rowCounts[key] ?? 0;
      record.rowCounts[key] = before.paths[key] + rows;
    }
    open.unsaved = written === undefined ? Object.fromEntries(counts) : undefined;
    for (const id of new Set([...Object.keys(before.components), ...Object.keys(components)])) {
      const key = recordedId(at, id);
      if (!(id in before.components)) before.components[id] = record.components[key];
      const total = addUp(before.components[id], components[id]);
      if (total) record.components[key] = { ...total, package: at.findLast(isCallStep)?.call };
      else delete record.components[key];
    }
    if (!provisional) return;
    const taken = this.#provisional.get(provisional.transaction) ?? { stored: {}, paths: {} };
    this.#provisional.set(provisional.transaction, taken);
    for (const id of provisional.componentIds) {
      const key = recordedId(at, id);
      taken.stored[key] = (taken.stored[key] ?? 0) + (components[id]?.rows ?? 0);
    }
    for (const [key, rows] of counts) taken.paths[key] = (taken.paths[key] ?? 0) + rows;
  }

  #redirected({ at, componentId: id, table }: EventOf<'redirected'>): void {
    const componentId = recordedId(at, id);
    const known = this.record.errorRows.find((each) => each.componentId === componentId);
    if (!known) this.record.errorRows.push({ ...table, componentId });
    else
      Object.assign(known, {
        total: known.total + table.total,
        rows: [...known.rows, ...table.rows].slice(0, mostEntries),
      });
  }

  #leftOut({ entry }: EventOf<'leftOut'>): void {
    const identity = ['componentId', 'name', 'kind', 'output'] as const;
    const known = this.record.leftOut.find((each) => identity.every((name) => each[name] === entry[name]));
    const total = known ?? { ...entry, rows: 0, samples: undefined };
    if (!known) this.record.leftOut.push(total);
    total.rows += entry.rows;
    if (entry.samples) total.samples = [...(total.samples ?? []), ...entry.samples].slice(0, mostEntries);
  }
}

type ComponentRun = Run['components'][string];

const sum = (a: number | undefined, b: number | undefined): number | undefined => (a === undefined ? b : a + (b ?? 0));

/** Over the turns of a loop. As with a task, a failure stays. */
function addUp(earlier: ComponentRun | undefined, latest: ComponentRun | undefined): ComponentRun | undefined {
  if (!earlier || !latest) return earlier ?? latest;
  return {
    name: latest.name,
    state: earlier.state === 'failed' ? earlier.state : latest.state,
    rows: sum(earlier.rows, latest.rows),
    milliseconds: sum(earlier.milliseconds, latest.milliseconds),
  };
}
