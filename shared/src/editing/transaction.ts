import { virtualInputOf } from '../analysis/analyze.ts';
import { connectionFault, connectionOf, definitionOf, type Environment } from '../analysis/environment.ts';
import {
  type Component,
  flowIdOf,
  freeName,
  graphOf,
  type Id,
  type IdMinter,
  type PackageDocument,
  type PortRef,
  type Position,
  randomIds,
  type Side,
  type Task,
} from '../document/index.ts';
import { ComponentEditor } from './component-editor.ts';
import { Declarations } from './declarations.ts';
import type { EditHost, Notification } from './host.ts';
import { newComponent } from './new-component.ts';
import { pathFault } from './path-rules.ts';
import { refuse, requireFreeName } from './refusal.ts';

/** An edit that can be kept and made later, as a quick fix is. */
export type Command<Result = void> = (transaction: Transaction) => Result;

const pathHooks = {
  attached: { input: 'onInputPathAttached', output: 'onOutputPathAttached' },
  detached: { input: 'onInputPathDetached', output: 'onOutputPathDetached' },
} as const;

/** One user action: its commands, and all that their notifications cause. No document is ever changed in place. */
export class Transaction extends Declarations {
  readonly notifications: Notification[] = [];

  component(id: Id): ComponentEditor {
    return new ComponentEditor(this.#hostFor(id));
  }

  addComponent(flowId: Id, kind: string, options: { name?: string; position?: Position } = {}): ComponentEditor {
    const definition = this.environment.components.find((candidate) => candidate.kind === kind);
    if (!definition) refuse(`There is no component of the kind "${kind}".`);
    const siblings = Object.values(this.#flow(flowId).components);
    const name =
      options.name ??
      freeName(
        definition.title,
        siblings.map((sibling) => sibling.name),
      );
    requireFreeName(name, siblings, 'A component');
    const id = this.mintId(name);
    const component = newComponent(definition, name, this.mintId);
    this.#updateFlow(flowId, ({ components }) => Object.assign(components, { [id]: component }));
    if (options.position) this.moveComponent(id, options.position);
    this.#hostFor(id).notify('provideComponentProperties');
    return this.component(id);
  }

  renameComponent(id: Id, name: string): void {
    const { [id]: _, ...siblings } = this.#flow(this.#flowIdOf(id)).components;
    requireFreeName(name, Object.values(siblings), 'A component');
    this.#hostFor(id).update((component) => Object.assign(component, { name }));
  }

  moveComponent(id: Id, { x, y }: Position): void {
    this.#flowIdOf(id);
    // Adding 0 turns -0, which JSON cannot hold, into 0.
    this.update(({ layout }) => Object.assign(layout, { [id]: { x: Math.round(x) + 0, y: Math.round(y) + 0 } }));
  }

  /** Its paths are detached first, so that its neighbours are told. */
  removeComponent(id: Id): void {
    const flowId = this.#flowIdOf(id);
    for (const [pathId, { from, to }] of Object.entries(this.#flow(flowId).paths)) {
      if (from.component === id || to.component === id) this.#detach(flowId, pathId, id);
    }
    this.#updateFlow(flowId, ({ components }) => delete components[id]);
    this.update(({ layout }) => delete layout[id]);
  }

  setConnection(componentId: Id, connectionId: Id | undefined): void {
    const host = this.#hostFor(componentId);
    const connection =
      connectionId === undefined ? undefined : connectionOf(this.document, this.environment, connectionId);
    if (connectionId !== undefined) {
      const fault = connection
        ? connectionFault(host.definition, connection)
        : `There is no connection ${connectionId}.`;
      if (fault) refuse(fault);
    }
    host.update((component) => Object.assign(component, { connection: connectionId }));
    if (!connection) return;
    host.notify('onConnectionChanged', connection.name);
    host.definition.onConnectionChanged?.({ component: new ComponentEditor(host).forHooks(), connection });
  }

  /** Returns the path's id. Columns that were lost downstream are bound again by name. */
  attachPathAndPropagateNotifications(from: PortRef, to: PortRef): Id {
    const flowId = this.#flowIdOf(from.component);
    const fault = pathFault(this.#flow(flowId), from, to);
    if (fault) refuse(fault);
    const id = this.mintId(`to ${this.component(to.component).name}`);
    this.#updateFlow(flowId, ({ paths }) => Object.assign(paths, { [id]: { from: { ...from }, to: { ...to } } }));
    this.#firePathHook('attached', 'output', from);
    this.component(to.component).input(to.port).rebindByName();
    this.#firePathHook('attached', 'input', to);
    for (const downstream of graphOf(this.#flow(flowId)).downstreamFrom(to.component).slice(1)) {
      for (const input of this.component(downstream).inputs) input.rebindByName();
    }
    return id;
  }

  /** The components keep their settings, ready for another path. */
  detachPath(pathId: Id): void {
    this.#detach(this.#flowIdOf(pathId), pathId);
  }

  /** `leaving` is a component that is losing the port or being removed, and so is not told. */
  #detach(flowId: Id, pathId: Id, leaving?: Id): void {
    const flow = this.#flow(flowId);
    const path = flow.paths[pathId] ?? refuse(`There is no path ${pathId}.`);
    const wasInUse = graphOf(flow).pathAt('input', path.to)?.id === pathId;
    this.#updateFlow(flowId, ({ paths }) => delete paths[pathId]);
    if (!wasInUse) return;
    if (path.from.component !== leaving) this.#firePathHook('detached', 'output', path.from);
    if (path.to.component !== leaving) this.#firePathHook('detached', 'input', path.to);
  }

  #firePathHook(event: keyof typeof pathHooks, side: Side, { component: id, port }: PortRef): void {
    const host = this.#hostFor(id);
    const component = new ComponentEditor(host).forHooks();
    host.notify(pathHooks[event][side], port);
    if (side === 'input') host.definition[pathHooks[event].input]?.({ component, input: component.input(port) });
    else host.definition[pathHooks[event].output]?.({ component, output: component.output(port) });
  }

  #hostFor(id: Id): EditHost {
    const flowId = this.#flowIdOf(id);
    const componentIn = (flow: Task): Component => flow.components[id] ?? refuse(`There is no component ${id}.`);
    const read = (): Component => componentIn(this.#flow(flowId));
    const pathAt = (side: Side, port: string): Id | undefined =>
      graphOf(this.#flow(flowId)).pathAt(side, { component: id, port })?.id;
    return {
      id,
      definition: definitionOf(this.environment, read().kind),
      mintId: this.mintId,
      read,
      update: (recipe) => this.#updateFlow(flowId, (flow) => recipe(componentIn(flow))),
      notify: (hook, detail) => this.notifications.push({ hook, componentId: id, componentName: read().name, detail }),
      virtualInput: (port) => virtualInputOf(this.document, this.environment, flowId, { component: id, port }),
      isAttached: (side, port) => pathAt(side, port) !== undefined,
      movePath: (side, port, newName) => {
        const pathId = pathAt(side, port);
        if (pathId === undefined) return;
        if (newName === undefined) this.#detach(flowId, pathId, id);
        else this.#renamePathEnd(flowId, pathId, side, newName);
      },
      columnRenamed: (lineageId, name) => this.#rememberColumnName(flowId, lineageId, name),
    };
  }

  #renamePathEnd(flowId: Id, pathId: Id, side: Side, port: string): void {
    this.#updateFlow(flowId, ({ paths }) => {
      const path = paths[pathId];
      if (path) path[side === 'input' ? 'to' : 'from'].port = port;
    });
  }

  #rememberColumnName(flowId: Id, lineageId: Id, name: string): void {
    const selections = ({ inputs }: Component): { name: string }[] =>
      inputs.flatMap(({ columns }) => columns.filter((column) => column.lineageId === lineageId));
    for (const [id, component] of Object.entries(this.#flow(flowId).components)) {
      if (selections(component).length === 0) continue;
      this.#hostFor(id).update((draft) => {
        for (const column of selections(draft)) column.name = name;
      });
    }
  }

  #flowIdOf(id: Id): Id {
    return flowIdOf(this.document, id) ?? refuse(`The package has no component or path ${id}.`);
  }

  #flow(flowId: Id, document: PackageDocument = this.document): Task {
    return document.tasks[flowId] ?? refuse(`The package has no data flow ${flowId}.`);
  }

  #updateFlow(flowId: Id, recipe: (flow: Task) => void): void {
    this.update((draft) => recipe(this.#flow(flowId, draft)));
  }
}

export interface Outcome<Result> {
  readonly document: PackageDocument;
  readonly notifications: readonly Notification[];
  readonly result: Result;
}

/** Runs a command. If it is refused, the `Refusal` is thrown and there is no new document. */
export function transact<Result>(
  document: PackageDocument,
  environment: Environment,
  command: Command<Result>,
  mintId: IdMinter = randomIds,
): Outcome<Result> {
  const transaction = new Transaction(document, environment, mintId);
  const result = command(transaction);
  return { document: transaction.document, notifications: transaction.notifications, result };
}
