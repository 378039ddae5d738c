import type { EventOf, RunEvent } from '../events.ts';
import { isCallStep, type Place, type Step } from '../places.ts';
import { type Focus, hasErrors, type Series, type Span, spansIn, spansPerPage } from './span.ts';

/** How many a series lists of each sort: those with errors, those that an earlier run did, and the rest. */
const usuallyListed = 25;

/** A span that has not ended. */
interface Open {
  readonly span: Span;
  readonly inner: Map<string | number, Open>;
  /** How many of each sort have ended in each of its series. */
  readonly tally: Map<string, number>;
  /** The series that it is in, and its position there, from 1. */
  member?: { readonly of: 'turns' | 'handlers'; readonly series: Series; readonly position: number };
}

const keyOfStep = (step: Step | undefined): string | number => (isCallStep(step) ? `call ${step.call}` : (step ?? ''));

const openSpansIn = ({ span, inner }: Open): Span[] => [span, ...[...inner.values()].flatMap(openSpansIn)];

function kindOf(at: Place, event: RunEvent): Span['kind'] {
  const step = at.at(-1);
  if (typeof step === 'number') return 'turn';
  if (typeof step !== 'string') return 'package';
  return event.kind === 'started' && event.isHandler ? 'handler' : 'task';
}

function nameOf(at: Place, event: RunEvent): string {
  const step = at.at(-1);
  if (isCallStep(step)) return step.call;
  if (event.kind === 'began') return event.run.file;
  return event.kind === 'started' || event.kind === 'passed' ? event.name : '';
}

/** Begins the span at `at` with its first event. */
function begin(at: Place, event: RunEvent, serial: number, { isInFocus = false } = {}): Open {
  const kind = kindOf(at, event);
  const within = isInFocus || kind === 'package' || kind === 'task' ? [] : undefined;
  const span: Span = { at, serial, kind, name: nameOf(at, event), startedAt: event.time, state: 'running', within };
  return { span, inner: new Map(), tally: new Map() };
}

function addTo(chain: readonly Open[], figure: 'rows' | 'uncommitted' | 'redirected', amount: number): void {
  for (const { span } of chain) span[figure] = (span[figure] ?? 0) + amount;
}

/** What ran when, within one span of a run, as a function of the events alone. It stays small however many there are. */
export class TimelineFold {
  #root?: Open;
  #isPageFull = false;
  /** A span's uncommitted rows, by transaction. */
  readonly #held = new WeakMap<Span, Map<string, number>>();

  constructor(private readonly focus: Focus) {}

  /** Undefined until its first event. */
  get span(): Span | undefined {
    return this.#root?.span;
  }

  /** No later event can change what was asked for. */
  get isComplete(): boolean {
    const { span } = this;
    return span !== undefined && (this.#isPageFull || span.state !== 'running') && !this.#held.get(span)?.size;
  }

  /** `serial` is the event's position in the log, from 0. */
  add(event: RunEvent, serial: number): void {
    if (serial === this.focus.serial) this.#root = begin(this.focus.at, event, serial, { isInFocus: true });
    if ((event.kind === 'committed' || event.kind === 'undone') && event.transaction)
      this.#settle(event.transaction, event.kind === 'committed');
    const chain = this.#chainTo(event, serial);
    const own = chain.at(-1);
    if (event.kind === 'message' && event.severity === 'error')
      for (const { span } of chain) span.error ??= event.message;
    if (own?.span.at.length !== event.at.length) return;
    switch (event.kind) {
      case 'passed':
        this.#end(own, chain.at(-2), event);
        break;
      case 'ended':
        own.span.message = event.message ?? event.error?.message;
        this.#end(own, chain.at(-2), event);
        break;
      case 'redirected':
        addTo(chain, 'redirected', event.table.total);
        break;
      case 'rows':
        own.span.components = event.components;
        this.#written(chain, event);
    }
  }

  /** The open spans that the event lies within, from the one in focus down, including any that it begins. */
  #chainTo(event: RunEvent, serial: number): Open[] {
    const { at } = event;
    let outer = this.#root;
    const isInFocus = this.focus.at.every((step, depth) => keyOfStep(step) === keyOfStep(at[depth]));
    if (outer?.span.state !== 'running' || !isInFocus || this.#isPageFull) return [];
    const chain = [outer];
    for (let depth = this.focus.at.length; depth < at.length; depth++) {
      const isAnnounced = depth === at.length - 1 && (event.kind === 'started' || event.kind === 'passed');
      let open: Open | undefined = outer.inner.get(keyOfStep(at[depth]));
      // A called package that is refused never starts, and still has its errors to show.
      if (!open && (isAnnounced || isCallStep(at[depth]))) {
        open = begin(at.slice(0, depth + 1), event, serial);
        this.#enter(outer, open);
      }
      if (!open) break;
      chain.push(open);
      outer = open;
    }
    return chain;
  }

  #enter(outer: Open, open: Open): void {
    const { span } = open;
    const step = span.at.at(-1);
    outer.inner.set(keyOfStep(step), open);
    if (!outer.span.within) return;
    if (span.kind !== 'turn' && span.kind !== 'handler') return void outer.span.within.push(span);
    const of = span.kind === 'turn' ? 'turns' : 'handlers';
    outer.span[of] ??= { total: 0, withErrors: 0, spans: [] };
    const series = outer.span[of];
    series.total = typeof step === 'number' ? step : series.total + 1;
    open.member = { of, series, position: series.total };
    const page = this.#pageOf(outer, of);
    if (!page || (!page.onlyErrors && isOnPage(series.total, page))) series.spans.push(span);
  }

  #end(open: Open, outer: Open | undefined, end: EventOf<'ended' | 'passed'>): void {
    const { span, member } = open;
    for (const inner of open.inner.values()) this.#end(inner, open, end);
    Object.assign(span, { state: end.state, endedAt: end.time });
    outer?.inner.delete(keyOfStep(span.at.at(-1)));
    if (!outer || !member) return;

    const { of, series, position } = member;
    const sort = `${of} ${hasErrors(span) ? 'with errors' : span.state}`;
    const ofItsSort = (outer.tally.get(sort) ?? 0) + 1;
    outer.tally.set(sort, ofItsSort);
    if (hasErrors(span)) series.withErrors++;
    const page = this.#pageOf(outer, of);
    if (!page && ofItsSort > usuallyListed) series.spans.splice(series.spans.indexOf(span), 1);
    if (!page) return;
    if (page.onlyErrors && hasErrors(span) && isOnPage(series.withErrors, page)) series.spans.push(span);
    const isLast = (page.onlyErrors ? series.withErrors : position) >= page.skip + spansPerPage;
    this.#isPageFull = isLast && series.spans.every(({ state }) => state !== 'running');
  }

  #pageOf(outer: Open, of: 'turns' | 'handlers'): Focus['page'] {
    return outer === this.#root && this.focus.page?.of === of ? this.focus.page : undefined;
  }

  #written(chain: readonly Open[], { written, provisional, components }: EventOf<'rows'>): void {
    if (written === undefined) return;
    const { transaction = '', componentIds = [] } = provisional ?? {};
    const uncommitted = componentIds.reduce((sum, id) => sum + (components[id]?.rows ?? 0), 0);
    addTo(chain, 'rows', written - uncommitted);
    if (uncommitted === 0) return;
    addTo(chain, 'uncommitted', uncommitted);
    for (const { span } of chain) {
      const held = this.#held.get(span) ?? new Map<string, number>();
      this.#held.set(span, held.set(transaction, (held.get(transaction) ?? 0) + uncommitted));
    }
  }

  #settle(transaction: string, isCommitted: boolean): void {
    if (!this.#root || !this.#held.get(this.#root.span)?.has(transaction)) return;
    for (const span of [...spansIn(this.#root.span), ...openSpansIn(this.#root)]) {
      const rows = this.#held.get(span)?.get(transaction);
      this.#held.get(span)?.delete(transaction);
      if (rows === undefined || !isCommitted) continue;
      span.rows = (span.rows ?? 0) + rows;
      span.uncommitted = (span.uncommitted ?? 0) - rows || undefined;
    }
  }
}

const isOnPage = (position: number, { skip }: { readonly skip: number }): boolean =>
  position > skip && position <= skip + spansPerPage;
