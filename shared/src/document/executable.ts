import * as z from 'zod';
import { inertSchema } from './inert.ts';
import { loggingSettings } from './logging.ts';

export * from './inert.ts';

export const isolationLevels = ['readUncommitted', 'readCommitted', 'repeatableRead', 'serializable'] as const;

/** What a package has in common with its tasks. */
export const executableSettings = {
  description: z.string().optional(),
  /** Its sources and destinations, and those of all within it, are not checked until their task starts. */
  delayValidation: z.boolean().optional(),
  /** It fails once this many tasks within it have failed. 1 unless set, and 0 for no limit. */
  maxErrors: z.int().min(0).optional(),
  /** It is not validated or run, and counts as having succeeded. */
  disabled: z.boolean().optional(),
  /** The outcome that counts, whatever really happens. `completion` is neither of the others, and is no error. */
  forcedOutcome: z.enum(['success', 'failure', 'completion']).optional(),
  /** If it fails, so does its container, whatever that one's error limit. */
  failParentOnFailure: z.boolean().optional(),
  failPackageOnFailure: z.boolean().optional(),
  /** Its own handlers do not run. Its events still climb to those around it. */
  disableEventHandlers: z.boolean().optional(),
  /** `required` starts a transaction unless it is inside one. Unless set, it joins one that is open around it. */
  transaction: z.enum(['required', 'notSupported']).optional(),
  /** Of the transaction that it starts. The database's own default, unless set. */
  isolationLevel: z.enum(isolationLevels).optional(),
  ...loggingSettings,
  inert: z.array(inertSchema).optional(),
};
export type Executable = z.infer<z.ZodObject<typeof executableSettings>>;

/** How often a failed task is tried again, and how long after each failure. */
export const retrySchema = z.strictObject({ times: z.int().min(1).max(1000), seconds: z.number().min(0).max(86_400) });

/** SSIS's checkpoint settings. `--resume` needs none of them. */
export const checkpointsSchema = z.strictObject({
  /** Whether a run continues the one that `file` names. With `always`, it fails when there is no such file. */
  usage: z.enum(['never', 'ifExists', 'always']),
  /** A run leaves `file` behind unless it succeeds. */
  save: z.boolean(),
  /** Relative to the package. */
  file: z.string(),
});

/** As `maxConcurrentExecutables`, it stands for the number of processors plus two. */
export const automaticConcurrency = -1;
