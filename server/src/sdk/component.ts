import { type ComponentAnalysis, connectionOf, definitionOf } from '@millrace/shared/analysis';
import { connectionKindOf } from '@millrace/shared/connections';
import { type Connection, graphOf, type Id, type Json, type Part, type Task } from '@millrace/shared/document';
import { type ComponentEditor, refuse } from '@millrace/shared/editing';
import type { Description } from '@millrace/shared/metadata';
import { listOf } from '@millrace/shared/wording';
import { configuredConnection } from '../configurations/index.ts';
import { openSession, type Session } from '../connectors/index.ts';
import { describeFile } from '../formats/index.ts';
import { accessFor } from '../workspace/index.ts';
import { requireKnownOptions, setExpressions } from './arguments.ts';
import { idOfConnection } from './connections.ts';
import type { Component, ComponentSettings } from './contract/component.ts';
import type { ConnectionManager } from './contract/connection.ts';
import type { GivenValue, Properties } from './contract/values.ts';
import type { Draft } from './draft.ts';
import { discoverySteps, InputHandle, OutputHandle, type Site } from './ports.ts';
import { storedProperty } from './stored.ts';

export const componentOptionNames = [
  'name',
  'description',
  'connection',
  'properties',
  'expressions',
  'validateExternalMetadata',
  'position',
] satisfies (keyof ComponentSettings)[];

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

  renameOutput(name: string, newName: string): OutputHandle {
    this.edit((component) => component.renameOutput(name, newName));
    return this.output(newName);
  }

  moveOutput(name: string, index: number): void {
    this.edit((component) => component.moveOutput(name, index));
  }

  removeOutput(name: string): void {
    this.edit((component) => component.removeOutput(name));
  }

  configure(settings: ComponentSettings): void {
    requireKnownOptions(settings, componentOptionNames);
    const { name, description = '', connection, properties = {}, validateExternalMetadata = true, position } = settings;
    this.draft.edit((edit) => {
      const component = edit.component(this.id);
      if (name !== undefined) edit.renameComponent(this.id, name);
      if ('description' in settings) component.setDescription(description);
      if ('validateExternalMetadata' in settings) component.setValidateExternalMetadata(validateExternalMetadata);
      if (connection) edit.setConnection(this.id, this.#idToHold(connection));
      for (const [property, value] of Object.entries(properties))
        component.setComponentProperty(property, this.#storedAs(property, value));
      setExpressions(edit, { component: this.id }, settings.expressions);
      if (position) edit.moveComponent(this.id, position);
    });
  }

  setPropertyExpression(name: string, expression: string | undefined): void {
    this.configure({ expressions: { [name]: expression } });
  }

  setComponentProperty(name: string, value: GivenValue): void {
    this.configure({ properties: { [name]: value } });
  }

  setConnection(connection: ConnectionManager): void {
    this.draft.edit((edit) => edit.setConnection(this.id, this.#idToHold(connection)));
  }

  async acquireConnections(): Promise<void> {
    if (this.draft.acquired.has(this.id)) return;
    const { definition, component } = this.analysis;
    const connection = connectionOf(this.draft.document, this.draft.environment, component.connection ?? '');
    if (definition.connection && !connection) refuse(`${this.name} has no connection. Call setConnection first.`);
    const isDatabase = connection && connectionKindOf(connection.kind)?.family === 'database';
    this.draft.acquired.set(this.id, isDatabase ? await this.#open(connection, component.connection) : undefined);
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

  #idToHold(connection: ConnectionManager): Id {
    if (this.draft.acquired.has(this.id))
      refuse(`${this.name} holds another connection. Call releaseConnections first.`);
    return idOfConnection(connection);
  }

  #storedAs(property: string, value: GivenValue): Json | undefined {
    return storedProperty(definitionOf(this.draft.environment, this.kind).properties, property, value);
  }

  async #open(designed: Connection, id: Id | undefined): Promise<Session> {
    const { document, scope } = this.draft;
    const { connection, password } = await configuredConnection(scope, document, designed, id);
    return openSession(connection, {
      ...accessFor(scope),
      ...(password !== undefined && { secretOf: () => password }),
    });
  }

  async #describe(): Promise<Description> {
    const { question, diagnostics, view } =
      (await this.draft.evaluatedAnalysis()).components.get(this.id) ?? this.analysis;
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
