import { type ConnectionUser, connectionFault, connectionOf } from '../analysis/environment.ts';
import {
  type Box,
  type Constraint,
  childrenOf,
  constraintFault,
  dataFlowKind,
  type EventName,
  enclosingTasks,
  eventHandlerKind,
  eventNames,
  eventOf,
  flowIdOf,
  freeName,
  handlersOf,
  type Id,
  isHandler,
  type Json,
  type Note,
  namesOf,
  type PackageDocument,
  type Properties,
  type Task,
  tasksWithin,
} from '../document/index.ts';
import { builtInTasks, taskDefinitionOf } from '../tasks/index.ts';
import { withProperty } from './checked-values.ts';
import { Declarations, others } from './declarations.ts';
import { refuse, requireFreeName } from './refusal.ts';
import { applyPackageSettings, applyTaskSettings, type PackageSettings, type TaskSettings } from './settings.ts';

export type { PackageSettings, TaskSettings };

function removeWhere<Item>(items: Record<Id, Item>, isRemoved: (item: Item, id: Id) => boolean): void {
  for (const [id, item] of Object.entries(items)) if (isRemoved(item, id)) delete items[id];
}

/** The part of a transaction that edits tasks, precedence constraints and notes. */
export class ControlFlowCommands extends Declarations {
  /** Returns the task's id. Its defaults are stored, so that a later change of default cannot change what it does. */
  addTask(kind: string, { name, parent, position }: { name?: string; parent?: Id; position?: Box } = {}): Id {
    const definition =
      builtInTasks.find((each) => each.kind === kind) ?? refuse(`There is no task of the kind "${kind}".`);
    this.#requireContainer(parent);
    const siblings = childrenOf(this.document, parent).map((id) => this.task(id));
    const task: Task = { kind, name: name ?? freeName(definition.title, namesOf(siblings)), components: {}, paths: {} };
    requireFreeName(task.name, siblings, 'A task');
    const properties = definition.properties.parse({}) as Properties;
    if (Object.keys(properties).length > 0) task.properties = properties;
    if (parent !== undefined) task.parent = parent;
    const id = this.mintId(task.name);
    this.update(({ tasks }) => Object.assign(tasks, { [id]: task }));
    if (position) this.place(id, position);
    return id;
  }

  /** Gives a task, or the package, an empty handler for an event. Returns its id, under which tasks can be added. */
  addEventHandler(owner: Id | undefined, event: EventName): Id {
    this.#requireFreeEvent(undefined, event, owner);
    const properties = { event, propagate: true };
    const handler: Task = { kind: eventHandlerKind, name: event, properties, components: {}, paths: {} };
    if (owner !== undefined) handler.parent = owner;
    const id = this.mintId(event);
    this.update(({ tasks }) => Object.assign(tasks, { [id]: handler }));
    return id;
  }

  renameTask(id: Id, name: string): void {
    if (isHandler(this.task(id))) refuse('An event handler takes its name from its event.');
    this.#requireFreeTaskName(id, name, this.task(id).parent);
    this.editTask(id, (task) => Object.assign(task, { name }));
  }

  /** With it go its constraints and event handlers, and the tasks, variables and notes within it. */
  removeTask(id: Id): void {
    this.task(id);
    const removed = new Set<Id | undefined>(tasksWithin(this.document, id));
    const { notes } = this.document;
    this.update((draft) => {
      removeWhere(
        draft.layout,
        (_, each) => removed.has(each) || removed.has(notes[each]?.parent ?? flowIdOf(this.document, each)),
      );
      removeWhere(draft.constraints, ({ from, to }) => removed.has(from) || removed.has(to));
      removeWhere(draft.variables, ({ scope }) => removed.has(scope));
      removeWhere(draft.notes, ({ parent }) => removed.has(parent));
      removeWhere(draft.tasks, (_, each) => removed.has(each));
    });
  }

  /**
   * Moves tasks into a container, or out to the package. Constraints that would then cross a border are removed. An
   * event handler moves to another owner.
   */
  setTaskParent(ids: Id | readonly Id[], parent: Id | undefined): void {
    for (const id of [ids].flat()) {
      const moved = this.task(id);
      if (isHandler(moved)) this.#requireFreeEvent(id, eventOf(moved), parent);
      else {
        this.#requireContainer(parent);
        this.#requireFreeTaskName(id, moved.name, parent);
      }
      if (enclosingTasks(this.document, parent).includes(id)) refuse(`${moved.name} cannot lie within itself.`);
      this.editTask(id, (task) => (parent === undefined ? delete task.parent : Object.assign(task, { parent })));
    }
    this.update(({ constraints, tasks }) =>
      removeWhere(constraints, ({ from, to }) => tasks[from]?.parent !== tasks[to]?.parent),
    );
  }

  /** Changes the settings that are given, and leaves the others. */
  updateTask(id: Id, settings: TaskSettings): void {
    this.editTask(id, (task) => applyTaskSettings(task, settings));
  }

  updatePackage(settings: PackageSettings): void {
    this.update((draft) => applyPackageSettings(draft, settings));
  }

  /** With undefined, the property returns to its default. */
  setTaskProperty(id: Id, name: string, value: Json | undefined): void {
    const { kind, properties } = this.task(id);
    const changed = withProperty(taskDefinitionOf(kind).properties, properties, name, value);
    this.editTask(id, (task) => Object.assign(task, { properties: changed }));
    if (kind !== eventHandlerKind || name !== 'event') return;
    const event = eventOf(this.task(id));
    this.#requireFreeEvent(id, event, this.task(id).parent);
    this.editTask(id, (handler) => Object.assign(handler, { name: event }));
  }

  setTaskConnection(id: Id, connectionId: Id | undefined): void {
    if (connectionId !== undefined) this.requireConnection(taskDefinitionOf(this.task(id).kind), connectionId);
    this.editTask(id, (task) => Object.assign(task, { connection: connectionId }));
  }

  /** Adds a precedence constraint, or replaces the one with this id. Returns the id. */
  putConstraint(constraint: Constraint, id: Id = this.mintId(`before ${this.task(constraint.to).name}`)): Id {
    const fault = constraintFault(this.document, constraint, others(this.document.constraints, id));
    if (fault) refuse(fault);
    this.update(({ constraints }) => Object.assign(constraints, { [id]: { ...constraint } }));
    return id;
  }

  removeConstraint(id: Id): void {
    this.update(({ constraints }) => delete constraints[id]);
  }

  /** Adds a note, or replaces the one with this id. Returns the id. */
  putNote(note: Note, id: Id = this.mintId('note')): Id {
    if (note.parent !== undefined && this.task(note.parent).kind !== dataFlowKind) this.#requireContainer(note.parent);
    this.update(({ notes }) => Object.assign(notes, { [id]: { ...note } }));
    return id;
  }

  removeNote(id: Id): void {
    this.update(({ notes, layout }) => {
      if (notes[id]) delete layout[id];
      delete notes[id];
    });
  }

  /** Moves a component, task or note. It keeps its size unless it is given one. */
  place(id: Id, box: Box): void {
    const { tasks, notes, layout } = this.document;
    if (!tasks[id] && !notes[id] && !flowIdOf(this.document, id)) refuse(`The package has nothing with the id ${id}.`);
    const { x, y, width = layout[id]?.width, height = layout[id]?.height } = box;
    const measures = Object.entries({ x, y, width, height }).flatMap(([name, measure]) =>
      // Adding 0 turns -0, which JSON cannot hold, into 0.
      measure === undefined ? [] : [[name, Math.round(measure) + 0]],
    );
    this.update((draft) => Object.assign(draft.layout, { [id]: Object.fromEntries(measures) }));
  }

  protected requireConnection(user: ConnectionUser, id: Id): void {
    const connection = connectionOf(this.document, this.environment, id) ?? refuse(`There is no connection ${id}.`);
    const fault = connectionFault(user, connection);
    if (fault) refuse(fault);
  }

  protected task(id: Id, { tasks }: PackageDocument = this.document): Task {
    return tasks[id] ?? refuse(`The package has no task ${id}.`);
  }

  protected editTask(id: Id, recipe: (task: Task) => void): void {
    this.update((draft) => recipe(this.task(id, draft)));
  }

  #requireContainer(id: Id | undefined): void {
    if (id === undefined) return;
    const { kind, name } = this.task(id);
    if (!taskDefinitionOf(kind).isContainer && childrenOf(this.document, id).length === 0)
      refuse(`${name} cannot hold other tasks. Use a Sequence or a loop.`);
  }

  #requireFreeTaskName(id: Id, name: string, parent: Id | undefined): void {
    const siblings = others(this.document.tasks, id).filter((task) => task.parent === parent && !isHandler(task));
    requireFreeName(name, siblings, 'A task');
  }

  #requireFreeEvent(id: Id | undefined, event: EventName, owner: Id | undefined): void {
    const task = owner === undefined ? undefined : this.task(owner);
    if (!eventNames.includes(event)) refuse(`There is no event "${event}". Choose from ${eventNames.join(', ')}.`);
    if (isHandler(task)) refuse('An event handler cannot have handlers. Give them to the tasks within it.');
    if (handlersOf(this.document, owner).some((other) => other !== id && eventOf(this.task(other)) === event))
      refuse(`${task?.name ?? 'The package'} already has a handler for ${event}.`);
  }
}
