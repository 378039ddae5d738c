import type { ComponentDefinition } from '../components/definition.ts';
import {
  type Component,
  type Connection,
  type Disposition,
  type ExternalColumn,
  type Id,
  type Input,
  type InputColumn,
  lineageIdOf,
  type Output,
  type OutputColumn,
  type Part,
  type PartSettings,
  portsOf,
  type VisibleVariable,
} from '../document/index.ts';
import { type CheckOptions, checkExpression } from '../expressions/index.ts';
import { type ParsedSettings, parseSettings } from '../fields/index.ts';
import { type Column, type ColumnSet, noColumns } from './columns.ts';
import { outputColumnsOf } from './output-columns.ts';
import type { Timing } from './timing.ts';

/** Everything on which a component's analysis depends. */
export interface Surroundings {
  readonly id: Id;
  readonly flowId: Id;
  readonly component: Component;
  readonly definition: ComponentDefinition;
  readonly connection: Connection | undefined;
  readonly variables: readonly VisibleVariable[];
  /** By input name, for the inputs that have a path. */
  readonly arriving: ReadonlyMap<string, ColumnSet>;
  readonly attachedOutputs: readonly string[];
  readonly timing: Timing;
}

export interface Mapping {
  readonly external: ExternalColumn;
  /** The external column's place in the snapshot. */
  readonly field: number;
  readonly lineageId: Id;
}

type Checked = ReturnType<typeof checkExpression>;

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, compute: () => Value): Value {
  const value = cache.get(key) ?? compute();
  cache.set(key, value);
  return value;
}

/** A component in its surroundings, read-only: what its `validate`, `plan` and other queries are given. */
export class ComponentView<Values = Record<string, unknown>> {
  readonly id: Id;
  readonly component: Component;
  readonly connection: Connection | undefined;
  readonly variables: readonly VisibleVariable[];
  /** With defaults filled in. */
  readonly properties: Values;
  readonly propertyFaults: ParsedSettings<Values>['faults'];
  readonly #outputColumns = new Map<string, ColumnSet>();
  readonly #expressions = new Map<string, Checked>();
  readonly #columnSettings = new Map<Input | Output, Map<Id, PartSettings>>();

  constructor(readonly surroundings: Surroundings) {
    this.id = surroundings.id;
    this.component = surroundings.component;
    this.connection = surroundings.connection;
    this.variables = surroundings.variables;
    const { values, faults } = parseSettings(surroundings.definition.properties, this.component.properties);
    this.properties = values as Values;
    this.propertyFaults = faults;
  }

  /** The port must exist. That of a kind with fixed ports does, since a corrupt component is asked nothing. */
  input(name: string): Input {
    return this.#port({ side: 'input', port: name }) as Input;
  }

  output(name: string): Output {
    return this.#port({ side: 'output', port: name }) as Output;
  }

  isAttached(side: Part['side'], port: string): boolean {
    const { arriving, attachedOutputs } = this.surroundings;
    return side === 'input' ? arriving.has(port) : attachedOutputs.includes(port);
  }

  getVirtualInput(name: string): ColumnSet {
    return this.surroundings.arriving.get(name) ?? noColumns;
  }

  /** The selected columns that do arrive, each with its upstream column. */
  selectedColumns(input: string): { readonly selection: InputColumn; readonly column: Column }[] {
    const { byId } = this.getVirtualInput(input);
    return this.input(input).columns.flatMap((selection) => {
      const column = byId.get(selection.lineageId);
      return column ? [{ selection, column }] : [];
    });
  }

  /** The upstream columns that an output column is made from, as far as they arrive. */
  sourcesOf({ sources = {} }: OutputColumn): Column[] {
    return Object.entries(sources).flatMap(([input, id]) => this.getVirtualInput(input).byId.get(id) ?? []);
  }

  /** A component that describes nothing creates its target, so there an assumed type follows the mapped column. */
  externalColumnsOf(port: Input | Output): readonly ExternalColumn[] {
    const { columns = [], mappings = {} } = port.externalMetadata ?? {};
    if (this.surroundings.definition.describe) return columns;
    const { byId } = this.getVirtualInput(port.name);
    return columns.map((external) => {
      const column = external.typeIsAssumed && byId.get(mappings[external.id] ?? '');
      return column ? { ...external, type: column.type } : external;
    });
  }

  /** In the order of the snapshot. */
  mappingsOf(port: Input | Output): Mapping[] {
    const { externalMetadata } = port;
    return (externalMetadata?.isUsed ? this.externalColumnsOf(port) : []).flatMap((external, field) => {
      const lineageId = externalMetadata?.mappings[external.id];
      return lineageId ? [{ external, field, lineageId }] : [];
    });
  }

  /** Every column that leaves the output, with its type worked out. */
  outputColumns(name: string): ColumnSet {
    return cached(this.#outputColumns, name, () => outputColumnsOf(this as ComponentView, this.output(name)));
  }

  /** Checks an expression against the first input's columns and the variables. */
  check(expression: string, options: CheckOptions = {}): Checked {
    const { columns } = this.getVirtualInput(this.component.inputs[0]?.name ?? '');
    return cached(this.#expressions, `${options.excessDecimals}:${expression}`, () =>
      checkExpression(expression, { columns, variables: this.variables }, options),
    );
  }

  variable(name: string | undefined): VisibleVariable | undefined {
    return this.variables.find((variable) => variable.name === name);
  }

  /** Those in force: the column's own, or else its port's, or else to fail. */
  dispositionsOf(part: Part): { readonly onError: Disposition; readonly onTruncation: Disposition } {
    const port = this.#port(part);
    const byId = cached(
      this.#columnSettings,
      port,
      () => new Map(port.columns.map((each) => [lineageIdOf(each), each])),
    );
    const column = byId.get(part.column ?? '');
    return {
      onError: column?.onError ?? port.onError ?? 'fail',
      onTruncation: column?.onTruncation ?? port.onTruncation ?? 'fail',
    };
  }

  #port({ side, port }: Part): Input | Output {
    const found = portsOf(this.component, side).find(({ name }) => name === port);
    if (!found) throw new Error(`${this.component.name} has no ${side} named "${port}".`);
    return found;
  }
}
