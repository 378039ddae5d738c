import * as z from 'zod';
import type { RunEvent } from '../events.ts';
import { type LogLine, Narrator } from './lines.ts';

export const linesPerPage = 200;

/** A stretch of a run's log. With neither end given, it is the last page. */
export const stretchSchema = z.object({
  /** The page begins at this serial. */
  from: z.number().int().nonnegative().optional(),
  /** The page ends short of this one. */
  before: z.number().int().nonnegative().optional(),
  onlyProblems: z.boolean().optional(),
});
export type Stretch = z.infer<typeof stretchSchema>;

export interface LogPage {
  readonly lines: (LogLine & { readonly serial: number })[];
  hasEarlier: boolean;
  hasLater: boolean;
}

/** One page of the lines of a run's log. */
export class LogPageFold {
  readonly page: LogPage;
  readonly #narrator = new Narrator();

  constructor(private readonly stretch: Stretch) {
    this.page = { lines: [], hasEarlier: Boolean(stretch.from), hasLater: false };
  }

  get isComplete(): boolean {
    return this.page.hasLater;
  }

  /** `isContext` for an event that only tells what was under way where the reading begins. */
  add(event: RunEvent, serial: number, isContext = false): void {
    const { page } = this;
    const { from, before = Number.POSITIVE_INFINITY, onlyProblems } = this.stretch;
    const line = this.#narrator.lineFor(event);
    if (!line || isContext || serial < (from ?? 0)) return;
    if (onlyProblems && line.severity !== 'error' && line.severity !== 'warning') return;
    if (serial >= before || (from !== undefined && page.lines.length === linesPerPage)) page.hasLater = true;
    else if (page.lines.push({ ...line, serial }) > linesPerPage) {
      page.lines.shift();
      page.hasEarlier = true;
    }
  }
}
