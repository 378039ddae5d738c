import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import {
  dataFlowKind,
  type Id,
  type PackageDocument,
  type Parameter,
  packageExtension,
  serialize,
} from '@millrace/shared/document';
import { refuse, transact } from '@millrace/shared/editing';
import { builtInTasks } from '@millrace/shared/tasks';
import { connectionFrom, savedPath } from '../authoring/connection-from.ts';
import { preflight } from '../preflight/preflight.ts';
import { moved } from '../workspace/index.ts';
import { replaceFile } from '../workspace/replace-file.ts';
import { requireKnownOptions, requireOneOf, requireText } from './arguments.ts';
import { named, parseType } from './columns.ts';
import type { Declaration, Package, RunOptions, Task, TaskOptions } from './contract/package.ts';
import type { ConnectionManager, Diagnostic, RunResult } from './contract/values.ts';
import type { Draft } from './draft.ts';
import { layOut } from './lay-out.ts';
import { DataFlowHandle, TaskHandle } from './tasks.ts';

function declared(declaration: Declaration): Parameter {
  requireKnownOptions(declaration, ['name', 'type', 'value']);
  const { name, type, value = null } = declaration;
  if (value !== null) requireText(value, name);
  return { name, type: parseType(type), value };
}

export class PackageHandle implements Package {
  readonly #draft: Draft;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  get file(): string {
    return this.#draft.file;
  }

  addConnection(name: string, target: string | { readonly file: string }): ConnectionManager {
    if (typeof target !== 'string' && typeof target?.file !== 'string')
      refuse(`${name} needs a connection string, or { file: 'data.csv' }.`);
    const folders = { typedIn: process.cwd(), savedIn: dirname(this.file) };
    const { connection, secrets } =
      typeof target === 'string'
        ? connectionFrom(name, target, folders)
        : { connection: { name, kind: 'file', settings: { path: savedPath(target.file, folders) } }, secrets: {} };
    const id = this.#draft.edit((edit) => edit.putConnection(connection));
    this.#draft.remember(secrets);
    return { id, name };
  }

  connection(name: string): ConnectionManager {
    const { document, environment } = this.#draft;
    const all = Object.entries({ ...environment.workspace.connections, ...document.connections });
    const managers = all.map(([id, connection]) => ({ id, name: connection.name }));
    return named(managers, name, 'The package', 'connection');
  }

  addVariable(variable: Declaration): string {
    this.#draft.edit((edit) => edit.putVariable(declared(variable)));
    return `User::${variable.name}`;
  }

  addParameter(parameter: Declaration): string {
    this.#draft.edit((edit) => edit.putParameter(declared(parameter)));
    return `$Package::${parameter.name}`;
  }

  addDataFlow(name?: string, options: { readonly parent?: Task } = {}): DataFlowHandle {
    return this.addTask(dataFlowKind, { name, ...options }) as DataFlowHandle;
  }

  dataFlow(name: string): DataFlowHandle {
    const flows = this.#tasks().filter((task) => task instanceof DataFlowHandle);
    return named(flows, name, 'The package', 'data flow');
  }

  addTask(kind: string, options: TaskOptions = {}): TaskHandle {
    requireKnownOptions(options, ['name', 'parent', 'connection', 'properties']);
    const { name, parent, connection, properties = {} } = options;
    const kinds = builtInTasks.map((definition) => definition.kind);
    requireOneOf(kind, kinds, 'task of the kind');
    const task = this.#handleOf(this.#draft.edit((edit) => edit.addTask(kind, { name, parent: parent?.id })));
    try {
      if (connection) task.setConnection(connection);
      for (const [property, value] of Object.entries(properties)) task.setProperty(property, value);
      return task;
    } catch (error) {
      this.#draft.edit((edit) => edit.removeTask(task.id));
      throw error;
    }
  }

  task(name: string): TaskHandle {
    return named(this.#tasks(), name, 'The package', 'task');
  }

  addPrecedenceConstraint(...[from, to, options = {}]: Parameters<Package['addPrecedenceConstraint']>): void {
    requireKnownOptions(options, ['outcome', 'expression']);
    const { outcome = 'success', expression } = options;
    requireOneOf(outcome, ['success', 'failure', 'completion'], 'outcome');
    const condition = expression === undefined ? {} : ({ evaluation: 'both', expression } as const);
    this.#draft.edit((edit) => edit.putConstraint({ from: from.id, to: to.id, outcome, ...condition }));
  }

  async validate(options: { readonly offline?: boolean } = {}): Promise<Diagnostic[]> {
    requireKnownOptions(options, ['offline']);
    const { document, environment, scope } = this.#draft;
    const { analysis } = await preflight({ document, environment, scope }, { isOffline: options.offline });
    return analysis.diagnostics.map(({ severity, code, message, place }) => {
      const component = analysis.components.get(place.component ?? '')?.component.name;
      return { severity, code, message, ...(component !== undefined && { component }) };
    });
  }

  async save(file: string = this.file): Promise<void> {
    this.#draft.requireReleased('save');
    if (!file.endsWith(packageExtension)) refuse(`Give save a file whose name ends in ${packageExtension}.`);
    const target = resolve(file);
    await mkdir(dirname(target), { recursive: true });
    replaceFile(target, serialize(moved(this.#laidOut(), dirname(this.file), dirname(target))));
  }

  async exportToSsis(file: string): Promise<string[]> {
    this.#draft.requireReleased('exportToSsis');
    const { environment, scope } = this.#draft;
    return (await import('./export.ts')).exportOpened({ document: this.#laidOut(), environment, scope }, file);
  }

  async run(options: RunOptions = {}): Promise<RunResult> {
    this.#draft.requireReleased('run');
    requireKnownOptions(options, ['set', 'signal']);
    for (const [name, value] of Object.entries(options.set ?? {})) requireText(value, name);
    // The engine is large, and a program that only writes packages need not load it.
    return (await import('./run.ts')).runDraft(this.#draft, options);
  }

  /** The positions stay out of the draft, so that what is added later is laid out with the rest. */
  #laidOut(): PackageDocument {
    return transact(this.#draft.document, this.#draft.environment, layOut).document;
  }

  #tasks(): TaskHandle[] {
    return Object.keys(this.#draft.document.tasks).map((id) => this.#handleOf(id));
  }

  #handleOf(id: Id): TaskHandle {
    const isDataFlow = this.#draft.document.tasks[id]?.kind === dataFlowKind;
    return isDataFlow ? new DataFlowHandle(this.#draft, id) : new TaskHandle(this.#draft, id);
  }
}
