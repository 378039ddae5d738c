import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import {
  configurationSchema,
  constraintSchema,
  type Id,
  type PackageDocument,
  packageExtension,
  packageSchema,
  serialize,
} from '@millrace/shared/document';
import { refuse, transact } from '@millrace/shared/editing';
import { configure } from '../configurations/index.ts';
import { findingsOf } from '../preflight/validate-files.ts';
import { moved } from '../workspace/index.ts';
import { replaceFile } from '../workspace/replace-file.ts';
import { checked, requireKnownOptions, requireOneOf, setExpressions, settingNamesOf } from './arguments.ts';
import { named } from './columns.ts';
import { addConnection, type ConnectionHandle, connectionNamed } from './connections.ts';
import type { ConnectionOptions, ConnectionTarget } from './contract/connection.ts';
import type { LogProviderOptions } from './contract/logging.ts';
import type { ConstraintOptions, Package } from './contract/package.ts';
import type { RunOptions, RunResult } from './contract/run.ts';
import type { PackageSettings } from './contract/settings.ts';
import type { Task } from './contract/tasks.ts';
import type { Diagnostic } from './contract/values.ts';
import type { Declared, ParameterDeclaration } from './contract/variables.ts';
import type { Draft } from './draft.ts';
import { ExecutableHandle } from './executable.ts';
import { layOut } from './lay-out.ts';
import { LogProviderHandle, putProvider } from './log-providers.ts';
import { stored, storedSettings } from './stored.ts';
import { handleOfTask, type TaskHandle } from './tasks.ts';
import { addParameter, parameterNamed } from './variables.ts';

const collections = [
  'connections',
  'parameters',
  'variables',
  'tasks',
  'constraints',
  'notes',
  'logProviders',
  'layout',
];
const settingNames = settingNamesOf(packageSchema, ['formatVersion', 'systemValues', ...collections]);

export class PackageHandle extends ExecutableHandle<PackageSettings> implements Package {
  constructor(draft: Draft) {
    super(draft, undefined, settingNames);
  }

  get file(): string {
    return this.draft.file;
  }

  configure(options: PackageSettings): void {
    requireKnownOptions(options, [...settingNames, 'expressions']);
    const { expressions, configurations, disableConfigurations, ...settings } = options;
    this.draft.edit((edit) => {
      edit.updatePackage(storedSettings(settings));
      if ('disableConfigurations' in options) edit.setConfigurations({ disableConfigurations });
      if ('configurations' in options)
        edit.setConfigurations({
          configurations: configurations?.map((each) => checked(configurationSchema, stored(each))),
        });
      setExpressions(edit, { package: true }, expressions);
    });
  }

  addConnection(name: string, target: ConnectionTarget, options: ConnectionOptions = {}): ConnectionHandle {
    return addConnection(this.draft, name, target, options);
  }

  connection(name: string): ConnectionHandle {
    return connectionNamed(this.draft, name, 'The package');
  }

  addParameter(parameter: ParameterDeclaration): string {
    return addParameter(this.draft, parameter, '$Package::');
  }

  parameter(name: string): Declared<ParameterDeclaration> {
    return parameterNamed(this.draft, name, '$Package::');
  }

  addLogProvider(options: LogProviderOptions): LogProviderHandle {
    return new LogProviderHandle(this.draft, putProvider(this.draft, options));
  }

  logProvider(name: string): LogProviderHandle {
    const all = Object.keys(this.draft.document.logProviders ?? {}).map((id) => new LogProviderHandle(this.draft, id));
    return named(all, name, 'The package', 'log provider');
  }

  addPrecedenceConstraint(from: Task, to: Task, options: ConstraintOptions = {}): void {
    requireKnownOptions(options, settingNamesOf(constraintSchema, ['from', 'to']));
    const { outcome = 'success', expression, evaluation = expression === undefined ? undefined : 'both' } = options;
    requireOneOf(outcome, constraintSchema.shape.outcome.options, 'outcome');
    const constraint = checked(constraintSchema, { ...options, from: from.id, to: to.id, outcome, evaluation });
    if (expression === undefined && (evaluation ?? 'outcome') !== 'outcome')
      refuse(`The evaluation "${evaluation}" needs an expression.`);
    this.draft.edit((edit) => edit.putConstraint(constraint));
  }

  removePrecedenceConstraint(from: Task, to: Task): void {
    const [id] =
      Object.entries(this.draft.document.constraints).find(([, each]) => each.from === from.id && each.to === to.id) ??
      refuse(`${to.name} does not wait for ${from.name}.`);
    this.draft.edit((edit) => edit.removeConstraint(id));
  }

  async validate(options: { readonly offline?: boolean } = {}): Promise<Diagnostic[]> {
    requireKnownOptions(options, ['offline']);
    const { offline } = options;
    const findings = await findingsOf(await configure(this.draft.opened, { isOffline: offline }), offline);
    return findings.map(({ severity, code, message, task, component }) => ({
      severity,
      code,
      message,
      ...(component === undefined ? task !== undefined && { task } : { component }),
    }));
  }

  async save(file: string = this.file): Promise<void> {
    this.draft.requireReleased('save');
    if (!file.endsWith(packageExtension)) refuse(`Give save a file whose name ends in ${packageExtension}.`);
    const target = resolve(file);
    await mkdir(dirname(target), { recursive: true });
    replaceFile(target, serialize(moved(this.#laidOut(), dirname(this.file), dirname(target))));
  }

  async exportToSsis(file: string): Promise<string[]> {
    this.draft.requireReleased('exportToSsis');
    const { environment, scope } = this.draft;
    return (await import('./export.ts')).exportOpened({ document: this.#laidOut(), environment, scope }, file);
  }

  async run(options: RunOptions = {}): Promise<RunResult> {
    this.draft.requireReleased('run');
    // The engine is large, and a program that only writes packages need not load it.
    return (await import('./run.ts')).runDraft(this.draft, options);
  }

  protected handleOf(id: Id): TaskHandle {
    return handleOfTask(this.draft, id);
  }

  /** The positions stay out of the draft, so that what is added later is laid out with the rest. */
  #laidOut(): PackageDocument {
    return transact(this.draft.document, this.draft.environment, layOut).document;
  }
}
