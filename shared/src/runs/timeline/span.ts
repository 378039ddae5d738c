import * as z from 'zod';
import type { Place } from '../places.ts';
import type { Run, TaskRun } from '../record.ts';

/** One execution of a package, a task, an event handler or a loop's turn. */
export interface Span {
  readonly at: Place;
  /** The position in the log of its first event, which tells it from other executions at the same place. */
  readonly serial: number;
  readonly kind: 'package' | 'task' | 'handler' | 'turn';
  readonly name: string;
  /** In milliseconds since 1970. */
  readonly startedAt: number;
  endedAt?: number;
  state: TaskRun['state'];
  /** Why it failed, or what it did. */
  message?: string;
  /** The first error within it, even one that a handler kept from failing it. */
  error?: string;
  /** What the destinations within it have stored for good. */
  rows?: number;
  /** What they wrote in a transaction that has not committed. */
  uncommitted?: number;
  /** The rows that left by error outputs. */
  redirected?: number;
  /** For a data flow. */
  components?: Run['components'];
  /** Its tasks, or the package that it calls. Absent for a turn or a handler that is not in focus. */
  readonly within?: Span[];
  turns?: Series;
  handlers?: Series;
}

/** Executions of which there can be any number, and so only some are listed. */
export interface Series {
  total: number;
  /** How many have ended with an error in them. */
  withErrors: number;
  readonly spans: Span[];
}

export const hasErrors = ({ state, error }: Span): boolean => state === 'failed' || error !== undefined;

/** Itself, and all that are listed within it. */
export const spansIn = (span: Span): Span[] => [
  span,
  ...[...(span.within ?? []), ...(span.turns?.spans ?? []), ...(span.handlers?.spans ?? [])].flatMap(spansIn),
];

export const spansPerPage = 100;

const count = z.number().int().nonnegative();

/** The part of a run that a timeline is about. */
export const focusSchema = z.object({
  /** That of a span, as is `serial`. */
  at: z.array(z.union([z.string(), z.number(), z.object({ call: z.string() })])).readonly(),
  serial: count,
  /** Lists one page of the span's turns or handlers, in place of the usual selection. */
  page: z.object({ of: z.enum(['turns', 'handlers']), skip: count, onlyErrors: z.boolean() }).optional(),
});
export type Focus = z.infer<typeof focusSchema>;

export const wholeRun: Focus = { at: [], serial: 0 };
