import type * as z from 'zod';
import type { Capability } from '../components/definition.ts';
import {
  type Component,
  type ExternalColumn,
  type Id,
  type Input,
  type Json,
  lineageIdOf,
  type Output,
  type PartSettings,
  type Properties,
  portsOf,
  type Side,
} from '../document/index.ts';
import { bindExpression, referencedColumnIds } from '../expressions/index.ts';
import { type DescribedColumn, pairColumns } from '../metadata/index.ts';
import type { DataType } from '../types/index.ts';
import { checkedType, withProperty } from './checked-values.ts';
import type { ComponentEditor } from './component-editor.ts';
import type { EditHost } from './host.ts';
import { refuse, requireFreeName } from './refusal.ts';

/** The commands that inputs and outputs share. A `column` argument left out means the port itself. */
export abstract class PortEditor<Port extends Input | Output> {
  protected abstract readonly side: Side;

  constructor(
    protected readonly host: EditHost,
    protected readonly component: ComponentEditor<unknown>,
    readonly name: string,
  ) {}

  /** The port as it is now. */
  get value(): Port {
    return this.#portIn(this.host.read());
  }

  get isAttached(): boolean {
    return this.host.isAttached(this.side, this.name);
  }

  get externalColumns(): readonly ExternalColumn[] {
    return this.value.externalMetadata?.columns ?? [];
  }

  /** From external column id to lineage id. */
  get mappings(): Readonly<Record<Id, Id>> {
    return this.value.externalMetadata?.mappings ?? {};
  }

  setDispositions(dispositions: Pick<PartSettings, 'onError' | 'onTruncation'>, column?: Id): void {
    this.updatePart(column, (part) => Object.assign(part, dispositions));
  }

  setColumnProperty(column: Id, name: string, value: Json | undefined): void {
    const { inputColumnProperties, outputColumnProperties } = this.host.definition;
    this.setPartProperty(this.side === 'input' ? inputColumnProperties : outputColumnProperties, column, name, value);
  }

  /** Takes the text as the user typed it, valid or not, and selects the input columns that it names. */
  setExpression(text: string | undefined, column?: Id): void {
    this.require('expressions');
    const [input] = this.component.inputs;
    const available = input?.getVirtualInput();
    const before = this.#partIn(this.value, column).expression;
    const expression = text === undefined ? undefined : bindExpression(text, available?.columns ?? []);
    this.updatePart(column, (part) => Object.assign(part, { expression }));
    for (const id of referencedColumnIds(expression ?? '')) if (available?.byId.has(id)) input?.use(id);
    input?.release(referencedColumnIds(before ?? ''));
  }

  addExternalColumn(column: DescribedColumn): Id {
    this.require('externalColumns');
    requireFreeName(column.name, this.externalColumns, 'An external column');
    const added = { ...column, id: this.host.mintId(column.name), type: checkedType(column.type) };
    this.updateSnapshot(({ columns }) => columns.push(added));
    return added.id;
  }

  renameExternalColumn(id: Id, name: string): void {
    this.require('externalColumns');
    requireFreeName(
      name,
      this.externalColumns.filter((column) => column.id !== id),
      'An external column',
    );
    this.#updateExternalColumn(id, { name });
  }

  setExternalDataTypeProperties(id: Id, type: DataType): void {
    this.require('externalColumns');
    const stopFollowing = !this.host.definition.describe && { typeIsAssumed: undefined };
    this.#updateExternalColumn(id, { type: checkedType(type), nativeType: undefined, ...stopFollowing });
  }

  setExternalColumnProperty(id: Id, name: string, value: Json | undefined): void {
    const schema = this.host.definition.externalColumnProperties;
    this.#updateExternalColumn(id, {
      properties: withProperty(schema, this.externalColumn(id).properties, name, value),
    });
  }

  removeExternalColumn(id: Id): void {
    this.require('externalColumns');
    const index = this.externalColumns.indexOf(this.externalColumn(id));
    this.forgetExternalColumn(id);
    this.updateSnapshot(({ columns }) => columns.splice(index, 1));
  }

  /** Breaks the mappings of these external columns, where they have one. */
  unmap(...externalIds: Id[]): void {
    this.updateSnapshot(({ mappings }) => {
      for (const id of externalIds) delete mappings[id];
    });
  }

  /** Makes the snapshot equal to the real columns. Those that are still there keep their ids and mappings. */
  refreshSnapshot(actual: readonly DescribedColumn[]): void {
    const pairs = pairColumns(this.externalColumns, actual);
    const storedOf = new Map([...pairs].map(([stored, column]) => [column, stored]));
    for (const stored of this.externalColumns) if (!pairs.has(stored)) this.forgetExternalColumn(stored.id);
    const columns = actual.map((column): ExternalColumn => {
      const stored = storedOf.get(column);
      if (!stored) return { ...column, id: this.host.mintId(column.name) };
      const chosen = column.typeIsAssumed && { type: stored.type, properties: stored.properties };
      return { ...column, ...chosen, id: stored.id, foreign: stored.foreign };
    });
    this.updateSnapshot((snapshot) => Object.assign(snapshot, { columns }));
  }

  /** Lets go of whatever depends on an external column that is about to be removed. */
  protected abstract forgetExternalColumn(id: Id): void;

  protected require(capability: Capability): void {
    this.component.require(capability);
  }

  protected externalColumn(id: Id): ExternalColumn {
    return (
      this.externalColumns.find((column) => column.id === id) ??
      refuse(`${this.component.name} has no external column ${id}. Call reinitializeMetadata to discover its columns.`)
    );
  }

  protected setPartProperty(
    schema: z.ZodObject | undefined,
    column: Id | undefined,
    name: string,
    value: Json | undefined,
  ): void {
    const changed: Properties = withProperty(schema, this.#partIn(this.value, column).properties, name, value);
    const properties = Object.keys(changed).length > 0 ? changed : undefined;
    this.updatePart(column, (part) => Object.assign(part, { properties }));
  }

  protected update(recipe: (port: Port, component: Component) => void): void {
    this.host.update((draft) => recipe(this.#portIn(draft), draft));
  }

  protected updateSnapshot(recipe: (snapshot: NonNullable<Port['externalMetadata']>) => void): void {
    this.update(({ externalMetadata }) => {
      recipe(externalMetadata ?? refuse(`${this.name} of ${this.component.name} has no external columns.`));
    });
  }

  protected columnIndex(lineageId: Id): number {
    const index = this.value.columns.findIndex((column) => lineageIdOf(column) === lineageId);
    return index >= 0 ? index : refuse(`${this.name} of ${this.component.name} has no column ${lineageId}.`);
  }

  protected updatePart(column: Id | undefined, recipe: (part: PartSettings) => void): void {
    this.update((port) => recipe(this.#partIn(port, column)));
  }

  #partIn(port: Port, column: Id | undefined): PartSettings {
    return (column === undefined ? undefined : port.columns[this.columnIndex(column)]) ?? port;
  }

  #updateExternalColumn(id: Id, changes: Partial<ExternalColumn>): void {
    const column = this.externalColumn(id);
    const index = this.externalColumns.indexOf(column);
    this.updateSnapshot(({ columns }) => columns.splice(index, 1, { ...column, ...changes }));
  }

  #portIn(component: Component): Port {
    const port = portsOf(component, this.side).find(({ name }) => name === this.name);
    return (port as Port | undefined) ?? refuse(`${component.name} has no ${this.side} named "${this.name}".`);
  }
}
