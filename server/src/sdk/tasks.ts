import { dataFlowKind, graphOf, type Id, type Task as ModelTask, type PortRef } from '@millrace/shared/document';
import { refuse } from '@millrace/shared/editing';
import { parseSettings } from '@millrace/shared/fields';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import { requireInForce, requireKnownOptions, requireOneOf } from './arguments.ts';
import { named } from './columns.ts';
import { ComponentHandle, componentOptionNames } from './component.ts';
import { idOfConnection } from './connections.ts';
import type { Component, Input, Output } from './contract/component.ts';
import type { ConnectionManager } from './contract/connection.ts';
import type { ComponentOptions, DataFlow, Task, TaskOptions } from './contract/tasks.ts';
import type { GivenValue, Properties } from './contract/values.ts';
import type { Draft } from './draft.ts';
import { ExecutableHandle } from './executable.ts';
import { InputHandle, OutputHandle } from './ports.ts';
import { configureTask, taskSettingNames } from './task-options.ts';

export const handleOfTask = (draft: Draft, id: Id): TaskHandle =>
  draft.document.tasks[id]?.kind === dataFlowKind ? new DataFlowHandle(draft, id) : new TaskHandle(draft, id);

export class TaskHandle extends ExecutableHandle<TaskOptions> implements Task {
  constructor(
    draft: Draft,
    readonly id: Id,
  ) {
    super(draft, id, taskSettingNames);
  }

  get name(): string {
    return this.value.name;
  }

  get kind(): string {
    return this.value.kind;
  }

  get properties(): Properties {
    return parseSettings(taskDefinitionOf(this.kind).properties, this.value.properties).values as Properties;
  }

  configure(options: TaskOptions): void {
    this.draft.edit((edit) => configureTask(edit, this.id, options));
  }

  setProperty(name: string, value: GivenValue): void {
    this.configure({ properties: { [name]: value } });
  }

  setConnection(connection: ConnectionManager): void {
    const id = idOfConnection(connection);
    this.draft.edit((edit) => edit.setTaskConnection(this.id, id));
  }

  remove(): void {
    this.draft.requireReleased('remove');
    this.draft.edit((edit) => edit.removeTask(this.id));
  }

  protected get value(): ModelTask {
    return this.draft.document.tasks[this.id] ?? refuse('That task has been removed.');
  }

  protected handleOf(id: Id): TaskHandle {
    return handleOfTask(this.draft, id);
  }
}

export class DataFlowHandle extends TaskHandle implements DataFlow {
  get components(): ComponentHandle[] {
    return graphOf(this.value).order.map((id) => new ComponentHandle(this.draft, id));
  }

  component(name: string): ComponentHandle {
    return named(this.components, name, this.name, 'component');
  }

  addComponent(kind: string, name?: string): ComponentHandle {
    const kinds = this.draft.environment.components.map((definition) => definition.kind);
    requireOneOf(kind, kinds, 'component of the kind');
    return this.draft.edit((edit) => new ComponentHandle(this.draft, edit.addComponent(this.id, kind, { name }).id));
  }

  removeComponent(component: Component): void {
    const { id, name } = this.#own(component);
    if (this.draft.acquired.has(id)) refuse(`${name} still holds its connection. Call releaseConnections first.`);
    this.draft.edit((edit) => edit.removeComponent(id));
  }

  attachPathAndPropagateNotifications(from: Output, to: Input): void {
    if (!(from instanceof OutputHandle && to instanceof InputHandle)) {
      refuse("A path runs from an output to an input. Give it source.output('Output') and target.input('Input').");
    }
    const endOf = ({ site, name }: InputHandle | OutputHandle): PortRef => ({
      component: this.#own(site).id,
      port: name,
    });
    const [start, end] = [endOf(from), endOf(to)];
    this.draft.edit((edit) => edit.attachPathAndPropagateNotifications(start, end));
  }

  detachPath(to: Input): void {
    if (!(to instanceof InputHandle))
      refuse("Give detachPath the input that the path leads to: target.input('Input').");
    const { id, name } = this.#own(to.site);
    const path = graphOf(this.value).pathAt('input', { component: id, port: to.name });
    this.draft.edit((edit) => edit.detachPath(path?.id ?? refuse(`${to.name} of ${name} has no path.`)));
  }

  async add(kind: string, options: ComponentOptions = {}): Promise<ComponentHandle> {
    requireKnownOptions(options, [...componentOptionNames, 'from', 'columns']);
    const component = this.addComponent(kind, options.name);
    try {
      await this.#setUp(component, options);
      return component;
    } catch (error) {
      this.removeComponent(component);
      throw error;
    }
  }

  async #setUp(component: ComponentHandle, { from, columns = {}, ...settings }: ComponentOptions): Promise<void> {
    const { connection, properties = {} } = settings;
    const { definition } = component.analysis;
    if (definition.connection && !connection)
      refuse(`${component.name} needs a connection. Give it the option "connection".`);
    component.configure(settings);
    requireInForce(component.name, definition.properties, component.properties, properties);
    const [input] = component.inputs;
    if (from) {
      const output = from instanceof OutputHandle ? from : this.#freeOutputOf(this.#own(from));
      this.attachPathAndPropagateNotifications(output, input ?? refuse(`${component.name} has no input.`));
    }
    if (definition.describe) {
      await component.acquireConnections();
      await component.reinitializeMetadata().finally(() => component.releaseConnections());
    }
    for (const [external, column] of Object.entries(columns)) {
      (input ?? refuse(`${component.name} has no input to map.`)).mapInputColumn(column, external);
    }
    if (from && definition.role === 'destination' && input?.externalColumns.length) input.mapByName();
  }

  /** With none free, it gives the first, so that attaching it says what is wrong. */
  #freeOutputOf(component: ComponentHandle): OutputHandle {
    const outputs = component.edit((editor) =>
      editor.outputs.filter(({ value }) => !value.isErrorOut).map(({ name, isAttached }) => ({ name, isAttached })),
    );
    const output = outputs.find(({ isAttached }) => !isAttached) ?? outputs[0];
    return component.output(output?.name ?? refuse(`${component.name} passes no rows on.`));
  }

  #own(component: unknown): ComponentHandle {
    if (component instanceof Promise) refuse('That component is still being added. Put await in front of add.');
    const isOwn =
      component instanceof ComponentHandle && component.draft === this.draft && this.value.components[component.id];
    return isOwn ? component : refuse(`That is not a component of ${this.name}. Add it with addComponent first.`);
  }
}
