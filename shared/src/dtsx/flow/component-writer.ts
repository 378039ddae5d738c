import { type Column, type ComponentView, errorColumnIds } from '../../analysis/index.ts';
import {
  type Component,
  type ExternalColumn,
  graphOf,
  type Id,
  type Input,
  type InputColumn,
  type Output,
  type OutputColumn,
  type Part,
  type PortRef,
} from '../../document/index.ts';
import { type DataType, dt, isUnboundedText, type SortKey, unboundedText } from '../../types/index.ts';
import { copyKey, keyed, keyOf, portKey } from '../carry/references.ts';
import { typeAttributes } from '../data-types.ts';
import type { FileLayout, PackageWriter } from '../package-writer.ts';
import type { TaskWriting } from '../tasks/mapping.ts';
import { type Attributes, assign, childOf, element, type Owner, type XmlElement } from '../xml/element.ts';
import { dispositionNames } from './dispositions.ts';
import { type ComponentMapping, ssisPortName } from './mapping.ts';
import { CustomProperties, comparisonFlags } from './properties.ts';

/** A port or a column of the model, with its element. */
class Written<Model> extends CustomProperties {
  constructor(
    xml: XmlElement,
    readonly model: Model,
    readonly part: Part,
  ) {
    super(xml);
  }
}

class WrittenPort<Model, Column> extends Written<Model> {
  readonly columns: Written<Column>[] = [];
}
type WrittenInput = WrittenPort<Input, InputColumn>;
type WrittenOutput = WrittenPort<Output, OutputColumn>;

function list(tag: string, written: readonly CustomProperties[] = []): XmlElement {
  const children = written.map(({ xml }) => xml);
  return element(tag, {}, children);
}

function positionAmong(keys: readonly SortKey[], id: Id): { position?: number; flags?: number } {
  const index = keys.findIndex(({ column }) => column === id);
  const key = keys[index];
  return key
    ? { position: (index + 1) * (key.descending ? -1 : 1), flags: comparisonFlags(key.comparison) || undefined }
    : {};
}

/** Writes what all components have in common, and lends its mapping the means to write the rest. */
export class ComponentWriter<Values = unknown> extends CustomProperties {
  readonly package: PackageWriter;
  readonly inputs: WrittenInput[];
  readonly outputs: WrittenOutput[];
  /** The names of the columns whose text has no limit here, and gets one in SSIS. */
  readonly bounded = new Set<string>();
  /** Set by a component that reads or writes a file. */
  layout?: FileLayout;

  constructor(
    readonly flow: TaskWriting<unknown>,
    readonly id: Id,
    readonly component: Component,
    readonly properties: Values,
    readonly view: ComponentView,
    readonly mapping: ComponentMapping,
    readonly mappingAt: (componentId: Id) => ComponentMapping | undefined,
  ) {
    super(element('component', {}, [list('properties'), list('connections')]));
    this.package = flow.writer;
    this.inputs = component.inputs.map((input) => this.#writeInput(input));
    this.outputs = component.outputs.map((output) => this.#writeOutput(output));
    this.xml.children.push(list('inputs', this.inputs), list('outputs', this.outputs));
  }

  /** Only a component that has its kind's ports is written. */
  input(name = 'Input'): WrittenInput {
    return this.inputs.find(({ model }) => model.name === name) as WrittenInput;
  }

  output(name = 'Output'): WrittenOutput {
    return this.outputs.find(({ model }) => model.name === name) as WrittenOutput;
  }

  note(message: string): void {
    this.package.note(message, { task: this.flow.id, component: this.id });
  }

  /** `cause` follows the component's name. */
  refuse(cause: string): void {
    this.package.refuse(`${this.component.name} ${cause}`, { task: this.flow.id, component: this.id });
  }

  /** The key of the output column that an arriving column is in SSIS. */
  originKey(lineageId: Id, input = 'Input'): string {
    const { task } = this.flow;
    const feeder = (to: PortRef): PortRef | undefined => graphOf(task).pathAt('input', to)?.from;
    let from = feeder({ component: this.id, port: input });
    while (from) {
      const { component, port } = from;
      const output = task.components[component]?.outputs.find(({ name }) => name === port);
      const isOwn = lineageId.startsWith(`${component}.`) || output?.columns.some(({ id }) => id === lineageId);
      if (!isOwn && this.mappingAt(component)?.copiesAt?.includes(port)) return copyKey(from, lineageId);
      from = isOwn || !output?.synchronousWith ? undefined : feeder({ component, port: output.synchronousWith });
    }
    return lineageId;
  }

  /** That of the one column that an output column is made from. */
  sourceKey({ sources }: OutputColumn): string | undefined {
    const [input, lineageId] = Object.entries(sources ?? {})[0] ?? [];
    return lineageId && this.originKey(lineageId, input);
  }

  /** Says what becomes of a row that fails at `site`. */
  dispose(
    at: Written<unknown>,
    operation: string | undefined,
    kinds: 'both' | 'errors' | 'truncations' = 'both',
    site = at.part,
  ): void {
    const { onError, onTruncation } = this.view.dispositionsOf(site);
    assign(at.xml, {
      errorOrTruncationOperation: operation,
      errorRowDisposition: kinds !== 'truncations' && dispositionNames[onError],
      truncationRowDisposition: kinds !== 'errors' && dispositionNames[onTruncation],
    });
  }

  typed(name: string, type: DataType): Attributes {
    if (isUnboundedText(type)) this.bounded.add(name);
    return { name, ...typeAttributes(type) };
  }

  /** Adds an output column that the model does not store. It goes before the error columns. */
  addColumn(
    output: CustomProperties,
    key: string,
    { name, type }: Pick<Column, 'name' | 'type'>,
    more: Attributes = {},
  ): CustomProperties {
    const xml = keyed(element('outputColumn', { ...this.typed(name, type), lineageId: key, ...more }), key);
    const { children } = childOf(output.xml, 'outputColumns');
    const special = more.specialFlags ? -1 : children.findIndex(({ attributes }) => attributes.specialFlags);
    children.splice(special < 0 ? children.length : special, 0, xml);
    return new CustomProperties(xml);
  }

  addErrorColumns(output: CustomProperties): void {
    const [{ code, column }, type] = [errorColumnIds(this.id), dt('DT_I4')];
    this.addColumn(output, code, { name: 'ErrorCode', type }, { specialFlags: 1 });
    this.addColumn(output, column, { name: 'ErrorColumn', type }, { specialFlags: 2 });
  }

  inputColumn(input: string, lineageId: Id, lastName: string, owner?: Owner): XmlElement {
    const { byId, sortKeys } = this.view.getVirtualInput(input);
    const column = byId.get(lineageId);
    const key = this.originKey(lineageId, input);
    // The error rows of a source hold text here, and in SSIS the types of its good rows.
    const maker = this.package.analysis.components.get(column?.componentId ?? '');
    const original = key === lineageId ? column : maker?.outputs.get('Output')?.byId.get(lineageId);
    const type = column && typeAttributes((original ?? column).type);
    const { position, flags } = positionAmong(sortKeys, lineageId);
    const xml = element('inputColumn', {
      cachedCodepage: type?.codePage,
      cachedComparisonFlags: flags,
      cachedDataType: type?.dataType,
      cachedLength: type?.length,
      cachedName: column?.name ?? lastName,
      cachedPrecision: type?.precision,
      cachedScale: type?.scale,
      cachedSortKeyPosition: position,
      lineageId: key,
    });
    return keyed(xml, `${portKey('input', { component: this.id, port: input })}/${lineageId}`, owner);
  }

  /** Gives a port these external columns, and maps its own to them. `owners` are the same columns as they are stored. */
  writeSnapshot(
    port: WrittenInput | WrittenOutput,
    externals: readonly ExternalColumn[],
    owners: readonly ExternalColumn[],
    mappings: Readonly<Record<Id, Id>>,
  ): void {
    const stored = new Map(owners.map((each) => [each.id, each]));
    const snapshot = assign(childOf(port.xml, 'externalMetadataColumns'), { isUsed: 'True' });
    snapshot.children = externals.map(({ id, name, type }) =>
      keyed(element('externalMetadataColumn', this.typed(name, type)), id, stored.get(id)),
    );
    const columns = new Map<Id | undefined, Written<{ name: string }>>(
      port.columns.map((each) => [each.part.column, each]),
    );
    for (const { id } of externals) {
      const column = mappings[id] ? columns.get(mappings[id]) : undefined;
      if (column?.xml.attributes.externalMetadataColumnId)
        this.refuse(`maps ${column.model.name} twice, which SSIS cannot. Make a copy of it with a Copy Column.`);
      if (column) assign(column.xml, { externalMetadataColumnId: id });
    }
  }

  #port(side: Part['side'], port: Input | Output, attributes: Attributes): XmlElement {
    const { name } = port;
    const known = side === 'input' ? this.mapping.inputs : this.mapping.outputs;
    const isSpare = this.view.surroundings.definition.grows === side && !this.view.isAttached(side, name);
    const ssisName = known && Object.hasOwn(known, name) ? known[name] : ssisPortName(this.mapping, name);
    const lists = [list('properties'), list(`${side}Columns`), list('externalMetadataColumns')];
    const xml = element(side, { name: ssisName, dangling: isSpare && 'true', ...attributes }, lists);
    return keyed(xml, portKey(side, { component: this.id, port: name }), port);
  }

  #finish<Port extends WrittenInput | WrittenOutput>(port: Port): Port {
    childOf(port.xml, `${port.part.side}Columns`).children.push(...port.columns.map(({ xml }) => xml));
    const snapshot = port.model.externalMetadata;
    if (snapshot && !this.mapping.keepsOwnSnapshot)
      this.writeSnapshot(port, this.view.externalColumnsOf(port.model), snapshot.columns, snapshot.mappings);
    return port;
  }

  #writeInput(model: Input): WrittenInput {
    const part = { side: 'input', port: model.name } as const;
    const xml = this.#port('input', model, { hasSideEffects: this.mapping.hasSideEffects && 'true' });
    const input: WrittenInput = new WrittenPort(xml, model, part);
    for (const column of model.columns) {
      const each = this.inputColumn(model.name, column.lineageId, column.name, column);
      assign(each, { usageType: column.usage === 'readWrite' && 'readWrite' });
      input.columns.push(new Written(each, column, { ...part, column: column.lineageId }));
    }
    return this.#finish(input);
  }

  #writeOutput(model: Output): WrittenOutput {
    const part = { side: 'output', port: model.name } as const;
    const { byId, sortKeys } = this.view.outputColumns(model.name);
    const keys = model.synchronousWith === undefined ? sortKeys : [];
    const through = this.inputs.find((input) => input.model.name === model.synchronousWith);
    const xml = this.#port('output', model, {
      exclusionGroup: model.exclusionGroup ?? (through && this.mapping.usesDispositions && 1),
      isErrorOut: model.isErrorOut && 'true',
      isSorted: keys.length > 0 && 'true',
      synchronousInputId: keyOf(through?.xml),
    });
    const output: WrittenOutput = new WrittenPort(xml, model, part);
    for (const column of model.columns) {
      const { id, name, type = byId.get(id)?.type ?? unboundedText } = column;
      const { position, flags } = positionAmong(keys, id);
      const attributes = {
        ...this.typed(name, type),
        comparisonFlags: flags,
        lineageId: id,
        sortKeyPosition: position,
      };
      output.columns.push(
        new Written(keyed(element('outputColumn', attributes), id, column), column, { ...part, column: id }),
      );
    }
    this.#finish(output);
    if (model.isErrorOut) this.addErrorColumns(output);
    return output;
  }
}
