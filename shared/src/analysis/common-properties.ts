import * as z from 'zod';
import {
  automaticConcurrency,
  type Connection,
  numbered,
  type PackageDocument,
  type Properties,
} from '../document/index.ts';
import { type FieldEntry, field, fieldsOf } from '../fields/index.ts';

// The properties that expressions and configurations can set, and that no kind of task or connection declares.

/** The choice that leaves a setting without a value. */
export const unset = 'default';

const flag = (label: string): z.ZodBoolean => field(z.boolean(), { label });
const text = (label: string): z.ZodString => field(z.string(), { label });

const ofExecutables = z.object({
  disabled: flag('Disabled'),
  name: field(z.string().min(1), { label: 'Name' }),
  description: text('Description'),
  delayValidation: flag('DelayValidation'),
  maxErrors: field(z.int().min(0), { label: 'Error limit' }),
  forcedOutcome: field(numbered({ [unset]: -1, success: 0, failure: 1, completion: 2 }), { label: 'Forced outcome' }),
  failParentOnFailure: flag('FailParentOnFailure'),
  failPackageOnFailure: flag('FailPackageOnFailure'),
  disableEventHandlers: flag('DisableEventHandlers'),
  transaction: field(numbered({ notSupported: 0, [unset]: 1, required: 2 }), { label: 'Transaction' }),
  isolationLevel: field(
    numbered({
      [unset]: -1,
      readUncommitted: 0x100,
      readCommitted: 0x1000,
      repeatableRead: 0x1_0000,
      serializable: 0x10_0000,
    }),
    { label: 'Isolation level' },
  ),
  loggingMode: field(numbered({ [unset]: 0, enabled: 1, disabled: 2 }), { label: 'Logging' }),
});

export const ofEveryTask = fieldsOf(ofExecutables);

/** Its value is a connection's name, and what it sets is that connection's id. */
export const ofConnectedTask = fieldsOf(z.object({ connection: text('Connection') }));

export const ofPackage = fieldsOf(
  ofExecutables.extend({
    maxConcurrentExecutables: field(
      z.int().refine((most) => most > 0 || most === automaticConcurrency),
      { label: 'MaxConcurrentExecutables' },
    ),
    checkpointFile: text('Checkpoint file'),
    checkpointUsage: field(numbered({ never: 0, ifExists: 1, always: 2 }), { label: 'Checkpoint usage' }),
    saveCheckpoints: flag('Save checkpoints'),
  }),
);

const ofLogins = z.object({ connectionString: text('Connection string'), password: text('Password') });

export const ofEveryServer = fieldsOf(ofLogins);

export const ofEveryDatabase = fieldsOf(ofLogins.extend({ retainSameConnection: flag('RetainSameConnection') }));

/** They count once a connection string has named a database that Millrace knows. */
export const ofOtherDatabase = fieldsOf(
  z.object({ host: text('Server'), database: text('Database'), user: text('User') }),
);

export const namesConnection = ({ name, holds }: FieldEntry): boolean =>
  name === 'connection' || holds === 'fileConnection';

/** Its value is the name of a variable or a connection. */
export const isReference = (field: FieldEntry): boolean =>
  namesConnection(field) || field.editor === 'variable' || /Variable$/.test(field.holds ?? '');

/** What a task uses, and how long a session lasts, cannot change once the package has been checked. */
export const isFixedForRun = (field: FieldEntry): boolean =>
  isReference(field) || field.name === 'retainSameConnection';

/** It must be known before a package's first task, and so is evaluated as the package opens. */
export const isNeededAtOpening = (field: FieldEntry): boolean =>
  isFixedForRun(field) || ['delayValidation', 'transaction', 'isolationLevel', 'loggingMode'].includes(field.name);

/** Null takes a setting away. */
export const withoutNulls = (sets: Properties): Properties =>
  Object.fromEntries(Object.entries(sets).map(([name, value]) => [name, value ?? undefined])) as Properties;

export function withPackageValues(document: PackageDocument, sets: Properties): PackageDocument {
  const { name, checkpointFile: file, checkpointUsage: usage, saveCheckpoints: save, ...others } = withoutNulls(sets);
  const given = Object.entries({ file, usage, save }).filter(([, value]) => value !== undefined);
  const checkpoints = { usage: 'never', save: false, file: '', ...document.checkpoints } as const;
  return {
    ...document,
    ...others,
    ...(given.length > 0 && { checkpoints: { ...checkpoints, ...Object.fromEntries(given) } }),
    ...(name !== undefined && { systemValues: { ...document.systemValues, PackageName: String(name) } }),
  };
}

/** A connection that becomes another kind of database keeps none of its settings. */
export function withConnectionValues(connection: Connection, sets: Properties, kind = connection.kind): Connection {
  const { retainSameConnection: retains, ...settings } = sets;
  return {
    ...connection,
    kind,
    settings: { ...(kind === connection.kind && connection.settings), ...settings },
    ...(retains !== undefined && { retainSameConnection: retains === true || undefined }),
  };
}
