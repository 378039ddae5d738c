import type { ComponentAnalysis } from '@millrace/shared/analysis';
import { connectionKindOf, typedTableName } from '@millrace/shared/connections';
import { graphOf, type Id, type Json, type Part, type Task } from '@millrace/shared/document';
import { type ComponentEditor, refuse } from '@millrace/shared/editing';
import { fieldsOf } from '@millrace/shared/fields';
import type { Description } from '@millrace/shared/metadata';
import { listOf } from '@millrace/shared/wording';
import { openSession } from '../connectors/index.ts';
import { describeFile } from '../formats/index.ts';
import { accessFor } from '../workspace/index.ts';
import { idOfConnection } from './arguments.ts';
import type { Component } from './contract/component.ts';
import type { ConnectionManager, Properties, PropertyValue } from './contract/values.ts';
import type { Draft } from './draft.ts';
import { discoverySteps, InputHandle, OutputHandle, type Site } from './ports.ts';

export class ComponentHandle implements Component, Site {
  constructor(
    readonly draft: Draft,
    readonly id: Id,
  ) {}

  get name(): string {
    return this.edit(({ name }) => name);
  }

  get kind(): string {
    return this.edit(({ value }) => value.kind);
  }

  get properties(): Properties {
    return this.edit(({ properties }) => properties as Properties);
  }

  get inputs(): InputHandle[] {
    return this.edit(({ inputs }) => inputs.map(({ name }) => new InputHandle(this, name)));
  }

  get outputs(): OutputHandle[] {
    return this.edit(({ outputs }) => outputs.map(({ name }) => new OutputHandle(this, name)));
  }

  get analysis(): ComponentAnalysis {
    return this.draft.analysis.components.get(this.id) ?? refuse('That component has been removed.');
  }

  input(name: string): InputHandle {
    return this.edit((component) => new InputHandle(this, component.input(name).name));
  }

  output(name: string): OutputHandle {
    return this.edit((component) => new OutputHandle(this, component.output(name).name));
  }

  addOutput(name: string): OutputHandle {
    return this.edit((component) => new OutputHandle(this, component.addOutput(name).name));
  }

  setComponentProperty(name: string, value: PropertyValue): void {
    const { editor } = fieldsOf(this.analysis.definition.properties).find((field) => field.name === name) ?? {};
    const stored = editor === 'table' && typeof value === 'string' ? typedTableName(value) : structuredClone(value);
    this.edit((component) => component.setComponentProperty(name, stored as Json));
  }

  setConnection(connection: ConnectionManager): void {
    const id = idOfConnection(connection);
    if (this.draft.acquired.has(this.id))
      refuse(`${this.name} holds another connection. Call releaseConnections first.`);
    this.draft.edit((edit) => edit.setConnection(this.id, id));
  }

  async acquireConnections(): Promise<void> {
    const { definition, view } = this.analysis;
    const { connection } = view;
    if (this.draft.acquired.has(this.id)) return;
    if (definition.connection && !connection) refuse(`${this.name} has no connection. Call setConnection first.`);
    const isDatabase = connection && connectionKindOf(connection.kind)?.family === 'database';
    this.draft.acquired.set(
      this.id,
      isDatabase ? await openSession(connection, accessFor(this.draft.scope)) : undefined,
    );
  }

  async reinitializeMetadata(): Promise<void> {
    const description = this.analysis.definition.describe && (await this.#describe());
    this.edit((component) => component.reinitializeMetadata(description));
  }

  async releaseConnections(): Promise<void> {
    const session = this.draft.acquired.get(this.id);
    if (!this.draft.acquired.delete(this.id))
      refuse(`${this.name} holds no connection. Call acquireConnections first.`);
    await session?.close();
  }

  edit<Result>(command: (component: ComponentEditor) => Result): Result {
    return this.draft.edit((edit) => command(edit.component(this.id)));
  }

  outputColumns(output: string): ReturnType<Site['outputColumns']> {
    return this.analysis.outputs.get(output)?.columns ?? [];
  }

  /** Every part that evaluates an expression can fail, so the failure sites say which do. */
  ignoresExpression({ side, port, column }: Part): boolean {
    const { definition, failureSites } = this.analysis;
    if (!definition.allows?.includes('expressions')) return false;
    return !failureSites.some((at) => at.side === side && at.port === port && at.column === column);
  }

  requireUpstream(input: string): void {
    const { components } = this.draft.analysis;
    const { view } = this.analysis;
    if (view.getVirtualInput(input).isComplete) return;
    const graph = graphOf(this.draft.document.tasks[view.surroundings.flowId] as Task);
    const feeder = graph.pathAt('input', { component: this.id, port: input })?.from.component;
    for (const id of feeder === undefined ? [] : graph.upstreamFrom(feeder)) {
      const { component, diagnostics } = components.get(id) as ComponentAnalysis;
      if (diagnostics.some(({ code }) => code === 'input-not-attached')) {
        refuse(`No rows reach ${component.name}. Call attachPathAndPropagateNotifications for it first.`);
      }
      if (component.outputs.some(({ externalMetadata }) => externalMetadata?.columns.length === 0)) {
        refuse(`${component.name} has no columns yet. Call ${discoverySteps} on it first.`);
      }
    }
  }

  async #describe(): Promise<Description> {
    const { question, diagnostics, view } = this.analysis;
    if (!this.draft.acquired.has(this.id)) {
      const missing = view.connection ? ['acquireConnections'] : ['setConnection', 'acquireConnections'];
      refuse(`${this.name} is not connected. Call ${listOf(missing)} before reinitializeMetadata.`);
    }
    if (!question) {
      const { place, message = '' } = diagnostics.find((each) => each.place.property) ?? {};
      const step = place ? `setComponentProperty for "${place.property}"` : 'setComponentProperty';
      refuse(`${this.name} does not know what to read. Call ${step} before reinitializeMetadata. ${message}`.trim());
    }
    const { connection, subject } = question;
    if (subject.kind === 'file') return describeFile(connection, subject, accessFor(this.draft.scope));
    return (this.draft.acquired.get(this.id) ?? refuse(`${connection.name} is not a database.`)).describe(subject);
  }
}
