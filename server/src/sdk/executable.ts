import { childrenOf, dataFlowKind, enclosingTasks, handlersOf, type Id, isHandler } from '@millrace/shared/document';
import { refuse } from '@millrace/shared/editing';
import { builtInTasks } from '@millrace/shared/tasks';
import { requireOneOf, requireText, setExpressions } from './arguments.ts';
import { named } from './columns.ts';
import type { DataFlow, EventName, Executable, HandlerOptions, Note, Task, TaskOptions } from './contract/tasks.ts';
import type { Position, Properties } from './contract/values.ts';
import type { Declared, VariableDeclaration } from './contract/variables.ts';
import type { Draft } from './draft.ts';
import { configureTask } from './task-options.ts';
import { addVariable, variableNamed } from './variables.ts';

/** What the package and a task have in common. */
export abstract class ExecutableHandle<Settings> implements Executable<Settings> {
  /** Undefined for the package. */
  readonly #id: Id | undefined;
  readonly #settingNames: readonly string[];

  constructor(
    protected readonly draft: Draft,
    id: Id | undefined,
    settingNames: readonly string[],
  ) {
    this.#id = id;
    this.#settingNames = settingNames;
  }

  get settings(): Properties {
    const members = Object.entries(this.#value).filter(([name]) => this.#settingNames.includes(name));
    return Object.fromEntries(members);
  }

  abstract configure(settings: Settings): void;

  setPropertyExpression(name: string, expression: string | undefined): void {
    const owner = this.#id === undefined ? ({ package: true } as const) : { task: this.#id };
    this.draft.edit((edit) => setExpressions(edit, owner, { [name]: expression }));
  }

  get tasks(): Task[] {
    return childrenOf(this.draft.document, this.#id).map((id) => this.handleOf(id));
  }

  addTask(kind: string, { name, parent, ...options }: TaskOptions = {}): Task {
    requireOneOf(
      kind,
      builtInTasks.map((definition) => definition.kind),
      'task of the kind',
    );
    const id = this.draft.edit((edit) => {
      const added = edit.addTask(kind, { name, parent: parent === undefined ? this.#id : parent?.id });
      configureTask(edit, added, options);
      return added;
    });
    return this.handleOf(id);
  }

  addDataFlow(name?: string, options: TaskOptions = {}): DataFlow {
    return this.addTask(dataFlowKind, { name, ...options }) as DataFlow;
  }

  task(name: string): Task {
    return named(this.#tasksWithin(), name, this.#label, 'task');
  }

  dataFlow(name: string): DataFlow {
    const flows = this.#tasksWithin().filter(({ kind }) => kind === dataFlowKind);
    return named(flows, name, this.#label, 'data flow') as DataFlow;
  }

  addEventHandler(event: EventName, { propagate = true, ...settings }: HandlerOptions = {}): Task {
    const id = this.draft.edit((edit) => {
      const added = edit.addEventHandler(this.#id, event);
      configureTask(edit, added, { ...settings, properties: { propagate } });
      return added;
    });
    return this.handleOf(id);
  }

  eventHandler(event: EventName): Task {
    const handlers = handlersOf(this.draft.document, this.#id).map((id) => this.handleOf(id));
    return named(handlers, event, this.#label, 'event handler');
  }

  addVariable(variable: VariableDeclaration): string {
    return addVariable(this.draft, variable, this.#id);
  }

  variable(name: string): Declared<VariableDeclaration> {
    return variableNamed(this.draft, name, this.#id, this.#label);
  }

  get notes(): Note[] {
    const all = Object.entries(this.draft.document.notes);
    return all.flatMap(([id, { text, parent }]) => (parent === this.#id ? this.#noteOf(id, text) : []));
  }

  addNote(text: string, position?: Position): Note {
    requireText(text, 'a note');
    return this.draft.edit((edit) => {
      const id = edit.putNote({ text, parent: this.#id });
      if (position) edit.place(id, position);
      return this.#noteOf(id, text);
    });
  }

  protected abstract handleOf(id: Id): Task;

  get #value(): object {
    const { document } = this.draft;
    return this.#id === undefined ? document : (document.tasks[this.#id] ?? refuse('That task has been removed.'));
  }

  get #label(): string {
    return this.#id === undefined ? 'The package' : this.handleOf(this.#id).name;
  }

  #tasksWithin(): Task[] {
    const { document } = this.draft;
    return Object.entries(document.tasks)
      .filter(
        ([, task]) => !isHandler(task) && [undefined, ...enclosingTasks(document, task.parent)].includes(this.#id),
      )
      .map(([id]) => this.handleOf(id));
  }

  #noteOf(id: Id, text: string): Note {
    return { text, remove: () => this.draft.edit((edit) => edit.removeNote(id)) };
  }
}
