import { type ColumnSet, type Column as ModelColumn, typedName } from '@millrace/shared/analysis';
import {
  type Id,
  type ExternalColumn as ModelExternalColumn,
  type Part,
  type Properties,
  pairByName,
  type Side,
  similarName,
} from '@millrace/shared/document';
import { type ComponentEditor, type InputEditor, type OutputEditor, refuse } from '@millrace/shared/editing';
import { fit } from '@millrace/shared/types';
import { requireKnownOptions, requireOneOf } from './arguments.ts';
import { findColumn, named, parseType, publicColumn, typeText } from './columns.ts';
import type { Input, NewColumn, Output, Port } from './contract/component.ts';
import type { Column, DataType, ExternalColumn, GivenValue, PropertyValue } from './contract/values.ts';
import { stored } from './stored.ts';

/** How a port reaches its component: through a package, or from within one of the component's own hooks. */
export interface Site {
  /** Does all of the command or, if it is refused, none. */
  edit<Result>(command: (component: ComponentEditor) => Result): Result;
  outputColumns(output: string): ColumnSet['columns'];
  /** Refuses, naming the missing step, if something upstream of the input hides its columns. */
  requireUpstream(input: string): void;
  ignoresExpression?(part: Part): boolean;
}

export const discoverySteps = 'acquireConnections, reinitializeMetadata and releaseConnections';

abstract class PortHandle<Editor extends InputEditor | OutputEditor> implements Port {
  protected abstract readonly side: Side;

  constructor(
    readonly site: Site,
    readonly name: string,
  ) {}

  get externalColumns(): ExternalColumn[] {
    return this.edit((port) => port.externalColumns).map(({ name, type }) => ({ name, type: typeText(type) }));
  }

  setDispositions(...[dispositions, column]: Parameters<Port['setDispositions']>): void {
    requireKnownOptions(dispositions, ['onError', 'onTruncation']);
    for (const value of Object.values(dispositions))
      requireOneOf(value ?? 'fail', ['fail', 'ignore', 'redirect'], 'disposition');
    this.edit((port) => port.setDispositions(dispositions, column && this.partId(port, column)));
  }

  setColumnProperty(column: Column | string, name: string, value: PropertyValue): void {
    this.edit((port) => port.setColumnProperty(this.partId(port, column), name, stored(value)));
  }

  setExpression(expression: string, column?: Column | string): void {
    requireInputs(this.site);
    const id = column && this.edit((port) => this.partId(port, column));
    if (this.site.ignoresExpression?.({ side: this.side, port: this.name, column: id })) {
      refuse(
        id
          ? `${this.label} cannot replace that column. Call setUsageType with 'readWrite' for it first.`
          : `${this.label} takes no condition. Name a column, or use addOutput on a Conditional Split.`,
      );
    }
    this.edit((port) => port.setExpression(expression, id));
  }

  addExternalColumn(column: ExternalColumn): void {
    requireKnownOptions(column, ['name', 'type']);
    this.edit((port) => port.addExternalColumn({ name: column.name, type: parseType(column.type) }));
  }

  configureExternalColumn(...[column, changes]: Parameters<Port['configureExternalColumn']>): void {
    requireKnownOptions(changes, ['name', 'type', 'properties']);
    const [{ id }, { name, type, properties = {} }] = [this.external(column), changes];
    this.edit((port) => {
      if (name !== undefined) port.renameExternalColumn(id, name);
      if (type !== undefined) port.setExternalDataTypeProperties(id, parseType(type));
      for (const [property, value] of Object.entries(properties))
        port.setExternalColumnProperty(id, property, stored(value));
    });
  }

  removeExternalColumn(column: ExternalColumn | string): void {
    this.edit((port) => port.removeExternalColumn(this.external(column).id));
  }

  unmap(column: ExternalColumn | string): void {
    this.edit((port) => port.unmap(this.external(column).id));
  }

  /** The lineage id of a column whose settings this port keeps. */
  protected abstract partId(port: Editor, column: Column | string): Id;

  protected get label(): string {
    return `${this.name} of ${this.site.edit(({ name }) => name)}`;
  }

  protected discovered(): readonly ModelExternalColumn[] {
    const snapshot = this.edit((port) => port.value.externalMetadata) ?? refuse(`${this.label} has nothing to map.`);
    if (snapshot.columns.length > 0) return snapshot.columns;
    refuse(`${this.label} has no external columns yet. Call ${discoverySteps} on the component first.`);
  }

  protected external(column: ExternalColumn | string): ModelExternalColumn {
    return named(this.discovered(), typeof column === 'string' ? column : column.name, this.label, 'external column');
  }

  protected edit<Result>(command: (port: Editor) => Result): Result {
    return this.site.edit((component) => command(component.port(this.side, this.name) as Editor));
  }
}

/** An expression binds its columns as it is set, so they must have arrived by then. */
function requireInputs(site: Site): void {
  const [first] = site.edit(({ inputs }) => inputs);
  if (first) new InputHandle(site, first.name).getVirtualInput();
}

export class InputHandle extends PortHandle<InputEditor> implements Input {
  protected readonly side = 'input';

  getVirtualInput(): Column[] {
    return this.#arriving().map(publicColumn);
  }

  setUsageType(...[column, usage]: Parameters<Input['setUsageType']>): void {
    requireOneOf(usage, ['readOnly', 'readWrite', 'ignored'], 'usage');
    const { id } = this.find(column);
    this.edit((input) => input.setUsageType(id, usage));
  }

  mapInputColumn(column: Column | string, externalColumn: ExternalColumn | string): void {
    this.#map([[this.find(column), this.external(externalColumn)]]);
  }

  mapByName(): void {
    const [arriving, mappings] = [this.#arriving(), this.edit((input) => input.mappings)];
    const free = this.discovered().filter(({ id, computed }) => !mappings[id] && !computed);
    this.#map([...pairByName(free, arriving, similarName)].map(([external, column]) => [column, external]));
  }

  find(column: Column | string): ModelColumn {
    return findColumn(this.#arriving(), column, this.label);
  }

  protected partId(input: InputEditor, column: Column | string): Id {
    const { id, name } = this.find(column);
    if (input.selected(id)) return id;
    refuse(`${this.label} does not use ${name}. Call setUsageType for it first.`);
  }

  #arriving(): ColumnSet['columns'] {
    if (!this.edit((input) => input.isAttached)) {
      refuse(`${this.label} has no path. Call attachPathAndPropagateNotifications first.`);
    }
    this.site.requireUpstream(this.name);
    return this.edit((input) => input.getVirtualInput().columns);
  }

  #map(pairs: readonly (readonly [ModelColumn, ModelExternalColumn])[]): void {
    const faults = pairs.flatMap(([column, external]) => {
      const { level, phrase } = fit(column.type, external.type);
      return level === 'incompatible' && !column.isUnresolved
        ? `${typedName(column)} ${phrase} ${typedName(external)}.`
        : [];
    });
    if (faults.length > 0) refuse(`${this.label}: ${faults.join(' ')} Map another column, or convert it first.`);
    this.edit((input) => input.mapInputColumns(pairs.map(([column, external]) => [column.id, external.id])));
  }
}

export class OutputHandle extends PortHandle<OutputEditor> implements Output {
  protected readonly side = 'output';

  get columns(): Column[] {
    return this.site.outputColumns(this.name).map(publicColumn);
  }

  addColumn(added: NewColumn): Column {
    requireKnownOptions(added, ['name', 'type', 'expression', 'sources', 'properties']);
    const { name, type, expression, sources = {}, properties } = added;
    if (expression !== undefined) requireInputs(this.site);
    const sourceIds = Object.entries(sources).map(([input, column]) => [
      input,
      new InputHandle(this.site, input).find(column).id,
    ]);
    const id = this.edit((output) =>
      output.addColumn({
        name,
        type: type && parseType(type),
        expression,
        sources: Object.fromEntries(sourceIds),
        properties: structuredClone(properties) as Properties | undefined,
      }),
    );
    return this.columns.find(({ lineageId }) => lineageId === id) as Column;
  }

  renameColumn(column: Column | string, name: string): void {
    this.edit((output) => output.renameColumn(this.partId(output, column), name));
  }

  removeColumn(column: Column | string): void {
    this.edit((output) => output.removeColumn(this.partId(output, column)));
  }

  setDataTypeProperties(column: Column | string, type: DataType): void {
    this.edit((output) => output.setDataTypeProperties(this.partId(output, column), parseType(type)));
  }

  setSynchronousInput(input: string | undefined, exclusionGroup = 0): void {
    if (!Number.isInteger(exclusionGroup) || exclusionGroup < 0) refuse('An exclusion group is a whole number from 0.');
    this.edit((output) => output.setSynchronousInput(input, exclusionGroup));
  }

  setDropsRows(dropsRows: boolean): void {
    if (typeof dropsRows !== 'boolean') refuse('setDropsRows takes true or false.');
    this.edit((output) => output.setDropsRows(dropsRows));
  }

  setSortKeys(...[keys]: Parameters<Output['setSortKeys']>): void {
    for (const key of keys) requireKnownOptions(key, ['column', 'descending']);
    this.edit((output) => {
      output.setIsSorted(keys.length > 0);
      for (const { id } of output.value.columns) output.setSortKeyPosition(id, 0);
      for (const [index, { column, descending }] of keys.entries())
        output.setSortKeyPosition(this.partId(output, column), descending ? -index - 1 : index + 1);
    });
  }

  setProperty(name: string, value: GivenValue): void {
    this.edit((output) => output.setProperty(name, stored(value)));
  }

  setSource(column: Column | string, input: string, source: Column | string | undefined): void {
    const sourceId = source && new InputHandle(this.site, input).find(source).id;
    this.edit((output) => output.setSource(this.partId(output, column), input, sourceId));
  }

  mapOutputColumn(column: Column | string, externalColumn: ExternalColumn | string): void {
    const { id } = this.external(externalColumn);
    this.edit((output) => output.mapOutputColumn(this.partId(output, column), id));
  }

  protected partId(output: OutputEditor, column: Column | string): Id {
    const { columns, externalMetadata } = output.value;
    if (columns.length === 0 && externalMetadata) this.discovered();
    return findColumn(columns, column, this.label).id;
  }
}
