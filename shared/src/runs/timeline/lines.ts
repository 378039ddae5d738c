import { counted, formatCount, formatDuration } from '../../wording/index.ts';
import type { EventOf, RunEvent } from '../events.ts';
import { leftOutPhrase } from '../left-out.ts';
import { isCallStep, keyOf, type Place } from '../places.ts';
import type { TaskRun } from '../record.ts';

/** An event in words. */
export interface LogLine {
  readonly time: number;
  readonly at: Place;
  /** A name for each step of `at`. */
  readonly where: readonly string[];
  /** The first three are a task's own messages. `stopped` is for an end without success, and `progress` for the rest. */
  readonly severity: 'error' | 'warning' | 'info' | 'stopped' | 'progress';
  readonly text: string;
}

type Wording = Pick<LogLine, 'severity' | 'text'>;

const progress = (text: string): Wording => ({ severity: 'progress', text });

const passedTexts = { skipped: 'Skipped.', disabled: 'Disabled.', restored: 'Done in an earlier run.' };

/** It leaves out what a task says of its own success, which can be a value that turns out to be a password. */
function endingOf({ state, time }: EventOf<'ended'>, since: number | undefined): Wording {
  const duration = formatDuration(time - (since ?? time));
  if (state === 'succeeded') return progress(`Succeeded in ${duration}.`);
  return { severity: 'stopped', text: `${state === 'failed' ? 'Failed' : 'Cancelled'} after ${duration}.` };
}

function wordingOf(event: RunEvent, since: number | undefined): Wording | undefined {
  switch (event.kind) {
    case 'began':
      return progress(`${event.resumes ? 'Resuming' : 'Running'} ${event.run.file}.`);
    case 'started':
      return event.at.length > 0 ? progress('Started.') : undefined;
    case 'passed':
      return progress(passedTexts[event.state]);
    case 'ended':
      return endingOf(event, since);
    case 'message':
      return { severity: event.severity, text: event.message };
    case 'rows':
      return event.written === undefined ? undefined : progress(`Wrote ${counted(event.written, 'row')}.`);
    case 'leftOut':
      return progress(`${event.entry.name} ${leftOutPhrase(event.entry)}.`);
    case 'committed':
      return event.target === '' ? undefined : progress(`Saved ${event.target}.`);
    default:
      return undefined;
  }
}

/** Puts a run's events into words, in order. It remembers only what is under way. */
export class Narrator {
  readonly #open = new Map<string, { readonly where: readonly string[]; readonly since: number }>();

  /** Undefined for an event that is not worth a line. */
  lineFor(event: RunEvent): LogLine | undefined {
    const { at, time, kind } = event;
    const key = keyOf(at);
    const known = this.#open.get(key);
    const where = known?.where ?? this.#namesOf(at, 'name' in event ? event.name : undefined);
    if (!known && (kind === 'started' || kind === 'began')) this.#open.set(key, { where, since: time });
    if (kind === 'ended') this.#open.delete(key);
    const wording = wordingOf(event, known?.since);
    return wording && { time, at, where, ...wording };
  }

  #namesOf(at: Place, name?: string): readonly string[] {
    const [outer, step] = [at.slice(0, -1), at.at(-1)];
    if (step === undefined) return [];
    const above = this.#open.get(keyOf(outer))?.where ?? this.#namesOf(outer);
    return [...above, isCallStep(step) ? step.call : (name ?? String(step))];
  }
}

/** `4 times`, or `failed 2 of 4 times`. Undefined for a task that started at most once. */
export function timesOf({ starts = 0, failures }: Partial<TaskRun>): string | undefined {
  if (starts <= 1) return undefined;
  return failures ? `failed ${formatCount(failures)} of ${counted(starts, 'time')}` : counted(starts, 'time');
}
