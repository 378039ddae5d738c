import { keyOf, type RunEvent as ModelEvent, type Run } from '@millrace/shared/runs';
import type { Listener } from '../events/log.ts';
import type { RunEvent } from './contract/run.ts';

/** Components of one name, in different data flows, are added up. */
export function rowsByName(components: readonly Run['components'][string][]): Record<string, number> {
  const totals = new Map<string, number>();
  for (const { name, rows } of components) if (rows !== undefined) totals.set(name, (totals.get(name) ?? 0) + rows);
  return Object.fromEntries(totals);
}

/** Tells a program of a run's events, with names in place of ids. */
export class EventFeed implements Listener {
  readonly #onEvent: (event: RunEvent) => void;
  readonly #failing = new AbortController();
  /** Of all that is running, by place. */
  readonly #names = new Map<string, string>();

  constructor(onEvent: (event: RunEvent) => void) {
    this.#onEvent = onEvent;
  }

  /** Aborted with whatever the program's function threw. */
  get failure(): AbortSignal {
    return this.#failing.signal;
  }

  hear(event: ModelEvent): void {
    if (event.kind === 'started' || event.kind === 'passed') this.#names.set(keyOf(event.at), event.name);
    const told = this.#told(event);
    if (event.kind === 'ended' || event.kind === 'passed') this.#names.delete(keyOf(event.at));
    try {
      if (told && !this.failure.aborted) this.#onEvent(told);
    } catch (error) {
      this.#failing.abort(error);
    }
  }

  #told(event: ModelEvent): RunEvent | undefined {
    const { at, time } = event;
    const where = { time, path: at.flatMap((_, index) => this.#names.get(keyOf(at.slice(0, index + 1))) ?? []) };
    switch (event.kind) {
      case 'started':
        return { kind: 'started', ...where };
      case 'passed':
        return { kind: 'ended', state: event.state, ...where };
      case 'ended':
        return { kind: 'ended', state: event.state, message: event.message ?? event.error?.message, ...where };
      case 'message':
        return { kind: 'message', severity: event.severity, message: event.message, ...where };
      case 'rows':
        return { kind: 'rows', rows: rowsByName(Object.values(event.components)), ...where };
      case 'committed':
        return { kind: 'saved', target: event.target, ...where };
      default:
        return undefined;
    }
  }
}
