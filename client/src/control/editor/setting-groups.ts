import { automaticConcurrency, isolationLevels, type Json, type Properties } from '@millrace/shared/document';
import type { PackageSettings, TaskSettings } from '@millrace/shared/editing';
import { field, parseSettings } from '@millrace/shared/fields';
import * as z from 'zod';

export type Settings = TaskSettings & PackageSettings;

/** Settings that one form shows. */
export interface SettingGroup {
  readonly schema: z.ZodObject;
  /** The form's values. */
  read(settings: Settings): Properties;
  /** What to store when one of those is changed. */
  change(settings: Settings, name: string, value: Json | undefined): Settings;
}

/** Each field is a setting of the same name. A default is left out of the file. */
function plain(shape: z.ZodRawShape): SettingGroup {
  const schema = z.object(shape);
  const defaults = schema.parse({});
  return {
    schema,
    read: (settings) => Object.fromEntries(Object.entries(settings).filter(([name]) => name in shape)),
    change: (_, name, value) => ({ [name]: value === defaults[name] ? undefined : value }),
  };
}

/** The fields together make one setting. */
function compound<Schema extends z.ZodObject>(
  schema: Schema,
  read: (settings: Settings) => Partial<z.output<Schema>>,
  write: (values: z.output<Schema>) => Settings,
): SettingGroup {
  const valuesOf = (settings: Settings): Properties => read(settings) as Properties;
  return {
    schema,
    read: valuesOf,
    change: (settings, name, value) =>
      write(parseSettings(schema, { ...valuesOf(settings), [name]: value } as Properties).values),
  };
}

const flag = (label: string, help?: string): z.ZodType => field(z.boolean().default(false), { label, help });

export const description = plain({
  description: field(z.string().default(''), { label: 'Description', editor: 'multiline' }),
});

export const disabled = plain({
  disabled: flag('Disabled', 'It is not run, and counts as having succeeded.'),
});

export const delayValidation = plain({
  delayValidation: flag(
    'Delay validation',
    'Tables and files are checked only when they are needed, so that an earlier task can make them.',
  ),
});

export const waitsFor = plain({
  waitsFor: field(z.enum(['all', 'any']).default('all'), {
    label: 'With several constraints, it waits for',
    options: { all: 'All of them (AND)', any: 'Any one of them (OR)' },
  }),
});

const forcedOutcome = field(z.enum(['none', 'success', 'failure', 'completion']).default('none'), {
  label: 'Report its outcome as',
  options: {
    none: 'What happened',
    success: 'Always success',
    failure: 'Always failure',
    completion: 'Always completion',
  },
});

const maxErrors = field(z.int().min(0).default(1), {
  label: 'Most errors',
  help: 'It fails at this many. 0 sets no limit.',
});

export const outcomeOfTask = plain({ forcedOutcome });
export const outcomeOfContainer = plain({ maxErrors, forcedOutcome });

export const failAround = plain({
  failParentOnFailure: flag('If it fails, fail its container at once'),
  failPackageOnFailure: flag('If it fails, fail the package at once'),
});

const isRetried = (values: Properties): boolean => values.isRetried === true;

export const retry = compound(
  z.object({
    isRetried: field(z.boolean().default(false), {
      label: 'If it fails, try again',
      help: 'A task that has already saved something is not tried again.',
    }),
    retryTimes: field(z.int().min(1).max(1000).default(3), { label: 'Times to try again', when: isRetried }),
    retrySeconds: field(z.number().min(0).max(86_400).default(10), { label: 'Seconds between tries', when: isRetried }),
  }),
  ({ retry: stored }) => ({
    isRetried: stored !== undefined,
    retryTimes: stored?.times,
    retrySeconds: stored?.seconds,
  }),
  (values) => ({ retry: values.isRetried ? { times: values.retryTimes, seconds: values.retrySeconds } : undefined }),
);

export const transaction = plain({
  transaction: field(z.enum(['supported', 'required', 'notSupported']).default('supported'), {
    label: 'Transaction',
    options: {
      supported: 'Join one, if there is one (Supported)',
      required: 'Start one, or join (Required)',
      notSupported: 'Stay outside (NotSupported)',
    },
  }),
  isolationLevel: field(z.enum(['default', ...isolationLevels]).default('default'), {
    label: 'Isolation level',
    options: {
      default: "The database's own",
      readUncommitted: 'Read uncommitted',
      readCommitted: 'Read committed',
      repeatableRead: 'Repeatable read',
      serializable: 'Serializable',
    },
    when: (values) => values.transaction === 'required',
  }),
});

export const disableEventHandlers = plain({
  disableEventHandlers: flag('Switch all of these off', 'Its events still reach the handlers around it.'),
});

const concurrencies = { one: 1, automatic: automaticConcurrency } as const;

export const concurrency = compound(
  z.object({
    concurrency: field(z.enum(['one', 'automatic', 'limited']).default('one'), {
      label: 'Tasks that no constraint joins run',
      options: {
        one: 'One at a time',
        automatic: 'Side by side (processors + 2)',
        limited: 'Side by side, up to a limit',
      },
    }),
    maxConcurrentExecutables: field(z.int().min(2).default(4), {
      label: 'Most tasks at once',
      when: (values) => values.concurrency === 'limited',
    }),
  }),
  ({ maxConcurrentExecutables: most = 1 }) =>
    most > 1
      ? { concurrency: 'limited' as const, maxConcurrentExecutables: most }
      : { concurrency: most === 1 ? ('one' as const) : ('automatic' as const) },
  ({ concurrency: how, maxConcurrentExecutables: most }) => ({
    maxConcurrentExecutables: how === 'limited' ? most : concurrencies[how],
  }),
);

export const checkpoints = compound(
  z.object({
    checkpointUsage: field(z.enum(['never', 'ifExists', 'always']).default('never'), {
      label: 'Continue from the checkpoint',
      options: { never: 'Never', ifExists: 'If there is one', always: 'Always, or else fail' },
    }),
    checkpointFile: field(z.string().default(''), {
      label: 'Checkpoint file',
      help: 'Relative to the package.',
      when: ({ checkpointUsage, saveCheckpoints }) => checkpointUsage !== 'never' || saveCheckpoints === true,
    }),
    saveCheckpoints: field(z.boolean().default(false), { label: 'Leave a checkpoint when a run does not succeed' }),
  }),
  ({ checkpoints: stored }) => ({
    checkpointUsage: stored?.usage,
    checkpointFile: stored?.file,
    saveCheckpoints: stored?.save,
  }),
  ({ checkpointUsage: usage, checkpointFile: file, saveCheckpoints: save }) => ({
    checkpoints: usage !== 'never' || save || file ? { usage, save, file } : undefined,
  }),
);
