import type * as z from 'zod';
import {
  type Executable,
  executableSettings,
  isolationLevels,
  logProviderSettings,
  type PackageDocument,
  packageSchema,
  type Task,
  taskSchema,
} from '../document/index.ts';
import { taskDefinitionOf } from '../tasks/index.ts';
import { refuse } from './refusal.ts';

export type PackageSettings = Executable &
  Pick<PackageDocument, 'maxConcurrentExecutables' | 'checkpoints' | keyof typeof logProviderSettings>;
export type TaskSettings = Executable & Pick<Task, 'waitsFor' | 'retry'>;

type Schemas = Readonly<Record<string, z.ZodType>>;

const { waitsFor, retry } = taskSchema.shape;
const { maxConcurrentExecutables, checkpoints } = packageSchema.shape;
const ofTasks: Schemas = { ...executableSettings, waitsFor, retry };
const ofPackages: Schemas = { ...executableSettings, ...logProviderSettings, maxConcurrentExecutables, checkpoints };

const rules: Readonly<Record<string, string>> = {
  maxErrors: 'The most errors must be a whole number, from 0.',
  forcedOutcome: 'The forced outcome must be success, failure or completion.',
  transaction: 'The transaction must be required or notSupported. Unless it is set, one that is open is joined.',
  isolationLevel: `The isolation level must be one of ${isolationLevels.join(', ')}.`,
  retry: 'A task can be tried again 1 to 1,000 times, each after 0 to 86,400 seconds.',
  maxConcurrentExecutables: 'The most tasks at once must be a whole number from 1, or -1 for the processors plus two.',
} satisfies Partial<Record<keyof (TaskSettings & PackageSettings), string>>;

/** A setting that is off, empty or undefined is left out of the file. */
function apply<Settings extends Executable>(target: Settings, settings: Settings, schemas: Schemas): void {
  for (const [name, value] of Object.entries(settings)) {
    if (!Object.hasOwn(schemas, name))
      refuse(`There is no setting "${name}". Choose from ${Object.keys(schemas).join(', ')}.`);
    const issue = schemas[name]?.safeParse(value).error?.issues[0];
    if (issue) refuse(rules[name] ?? `${[name, ...issue.path].join('.')}: ${issue.message}.`);
    if (value || value === 0) Object.assign(target, { [name]: value });
    else delete target[name as keyof Settings];
  }
}

export const settingsOf = (task: Task): TaskSettings =>
  Object.fromEntries(Object.entries(task).filter(([name]) => name in ofTasks));

/** Why the task cannot be tried again, if it cannot. */
export const retryFault = ({ kind, name }: Task): string | undefined =>
  taskDefinitionOf(kind).isContainer
    ? `${name} is a container, and only tasks are tried again. Set the retry on those within it.`
    : undefined;

export function applyTaskSettings(task: Task, settings: TaskSettings): void {
  const fault = settings.retry && retryFault(task);
  if (fault) refuse(fault);
  apply<TaskSettings>(task, settings, ofTasks);
}

export const applyPackageSettings = (document: PackageDocument, settings: PackageSettings): void =>
  apply<PackageSettings>(document, settings, ofPackages);
