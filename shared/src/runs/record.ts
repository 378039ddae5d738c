import * as z from 'zod';
import { dataTypeSchema } from '../types/index.ts';
import { leftOutSchema } from './left-out.ts';

/** Rows as canonical text. */
export const tableSchema = z.object({
  columns: z.array(z.object({ name: z.string(), type: dataTypeSchema })),
  rows: z.array(z.array(z.string().nullable())),
});

const messageSchema = z.object({
  message: z.string(),
  componentId: z.string().optional(),
  taskId: z.string().optional(),
});
export type Message = z.infer<typeof messageSchema>;

const taskRunSchema = z.object({
  name: z.string(),
  /** How many containers, and packages that called its own, lie around it. */
  depth: z.number(),
  /** A task is `skipped` when its constraints do not let it start, and `restored` when the run that this one resumes finished it. */
  state: z.enum(['running', 'succeeded', 'failed', 'cancelled', 'skipped', 'disabled', 'restored']),
  /** How often it has started. Within a loop, the time is the sum, and the state is the last unless a turn failed. */
  starts: z.number(),
  /** How many of those failed. */
  failures: z.number().optional(),
  milliseconds: z.number(),
  /** Why it failed, or what it did: "3 files". */
  message: z.string().optional(),
});
export type TaskRun = z.infer<typeof taskRunSchema>;

export const runSchema = z.object({
  id: z.string(),
  /** The package's place in the workspace. */
  file: z.string(),
  status: z.enum(['running', 'succeeded', 'failed', 'cancelled']),
  /** The id of the run that it continues. */
  resumes: z.string().optional(),
  /** ISO 8601. */
  startedAt: z.string(),
  milliseconds: z.number(),
  /** By task id, in the order in which the run reached them. A called package's have `callerId/taskId`. */
  tasks: z.record(z.string(), taskRunSchema).default({}),
  /** By path id, as far as they are known. Here and below, a called package's ids follow `callerId/` too. */
  rowCounts: z.record(z.string(), z.number()),
  /** By component id, for those that have started. `rows` is what a source has read or a destination has stored. */
  components: z.record(
    z.string(),
    z.object({
      name: z.string(),
      /** The called package that it belongs to. */
      package: z.string().optional(),
      state: z.enum(['running', 'succeeded', 'failed']),
      rows: z.number().optional(),
      milliseconds: z.number().optional(),
    }),
  ),
  /** What it is doing now: "Orders: Reading". */
  activity: z.object({ text: z.string(), rows: z.number().optional(), percent: z.number().optional() }).optional(),
  error: messageSchema.optional(),
  warnings: z.array(messageSchema),
  /** What scripts have logged, and whom the run has waited for. */
  log: z.array(messageSchema),
  /** The first rows that each component redirected. */
  errorRows: z.array(tableSchema.extend({ componentId: z.string(), total: z.number() })),
  /** Added up over the turns of a loop, and including those of called packages. */
  leftOut: z.array(leftOutSchema).default([]),
  /** What it has changed for good, in order: "orders in Warehouse", a file's path, "the work of Empty the stage". */
  saved: z.array(z.string()).default([]),
  /** What it is saving. In a run that has ended, it is unknown whether these were saved. */
  inDoubt: z.array(z.string()).default([]),
  /** Final values of the `User::` variables, by qualified name. */
  variables: z.record(z.string(), z.string().nullable()),
});
export type Run = z.infer<typeof runSchema>;

export type RunIdentity = Pick<Run, 'id' | 'file' | 'startedAt'>;
