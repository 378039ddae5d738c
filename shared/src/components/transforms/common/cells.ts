import type { Column } from '../../../analysis/columns.ts';
import type { ComponentView } from '../../../analysis/component-view.ts';
import { inferredType } from '../../../analysis/output-columns.ts';
import type { Id, OutputColumn, Part, PartSettings } from '../../../document/index.ts';
import { groupedBy, remembered } from '../../../document/index.ts';
import type { Command, ComponentEditor } from '../../../editing/index.ts';
import { displayExpression } from '../../../expressions/index.ts';
import { fieldsOf } from '../../../fields/index.ts';
import { type Comparison, formatType } from '../../../types/index.ts';
import type { Cell, Grid, GridRow, Option } from '../../worksheet.ts';
import { addCopy, type ColumnPart, inputPart, outputPart, passAllOn, type View } from './columns.ts';
import { configure, settingsOf } from './settings.ts';

export type Change<Values extends unknown[] = []> = (component: ComponentEditor, ...values: Values) => unknown;

/** A change to the view's component, for a worksheet or a fix. */
export const command =
  ({ id }: View, change: Change): Command =>
  (edit) =>
    void change(edit.component(id).forHooks());

/** One list for all the rows of a grid. A name that two columns have is told apart by its component's. */
export const columnOptions = remembered((columns: readonly Column[]): Option[] => {
  const byName = groupedBy(columns, ({ name }) => name);
  return columns.map(({ id, name, type, componentName }) => ({
    value: id,
    label: byName.get(name)?.length === 1 ? name : `${componentName}.${name}`,
    detail: formatType(type),
  }));
});

export const labelOptions = (labels: Readonly<Record<string, string>>): Option[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

export const columnLabel = (column: Pick<Column, 'name' | 'type'>): Cell => ({
  kind: 'label',
  value: column.name,
  detail: formatType(column.type),
});

type Presentation = Pick<Cell, 'place' | 'placeholder'>;

/** Makes the cells of one component's worksheet. */
export class Cells {
  constructor(readonly view: View) {}

  command(change: Change): Command {
    return command(this.view, change);
  }

  button(value: string, change: Change): Cell {
    return { kind: 'button', value, command: this.command(change) };
  }

  text(value: string, change: Change<[string]>, presentation?: Presentation): Cell {
    return { kind: 'text', value, set: this.#setter(change), ...presentation };
  }

  checkbox(value: boolean, change: Change<[boolean]>): Cell {
    return { kind: 'checkbox', value, set: this.#setter(change) };
  }

  choice(value: string, options: readonly Option[], change: Change<[string]>, presentation?: Presentation): Cell {
    return { kind: 'choice', value, options, set: this.#setter(change), ...presentation };
  }

  /** An action that takes one of the columns that arrive. */
  pickColumn(placeholder: string, change: Change<[Id]>, input = 'Input'): Cell {
    return this.choice('', columnOptions(this.view.getVirtualInput(input).columns), change, { placeholder });
  }

  /** Shows a selected column, or its last name once it is lost. */
  inputColumn(id: Id | undefined, options: readonly Option[], change: Change<[Id]>, input = 'Input'): Cell {
    if (id === undefined) return this.choice('', options, change, { placeholder: 'Choose a column' });
    const lastName = this.view.input(input).columns.find(({ lineageId }) => lineageId === id)?.name;
    return this.choice(id, options, change, { place: inputPart(id, input), placeholder: `${lastName} (missing)` });
  }

  /** The input column that an output column is made from. `none` labels the choice of having no source. */
  source(column: OutputColumn, { input = 'Input', port = 'Output', none = '' } = {}): Cell {
    const options = columnOptions(this.view.getVirtualInput(input).columns);
    return this.inputColumn(
      column.sources?.[input],
      none ? [{ value: '', label: none }, ...options] : options,
      (component, id) => component.output(port).setSource(column.id, input, id || undefined),
      input,
    );
  }

  name({ id, name }: OutputColumn, port = 'Output'): Cell {
    const place = outputPart(id, port);
    return this.text(name, (component, value) => component.output(port).renameColumn(id, value), { place });
  }

  type(column: OutputColumn, port = 'Output'): Cell {
    const output = this.view.output(port);
    const external = this.view.mappingsOf(output).find(({ lineageId }) => lineageId === column.id)?.external;
    return {
      kind: 'type',
      value: column.type,
      inferred: inferredType(this.view as ComponentView, output, column, external),
      place: outputPart(column.id, port),
      set: this.#setter((component, type) => component.output(port).setDataTypeProperties(column.id, type)),
    };
  }

  expression(place: Part, { expression = '' }: PartSettings): Cell {
    return {
      kind: 'expression',
      value: displayExpression(expression, this.view.getVirtualInput('Input').columns),
      place,
      set: this.#setter((component, text) => component.port(place.side, place.port).setExpression(text, place.column)),
    };
  }

  /** One of a column's properties, in the kind of cell that its field asks for. */
  setting(place: ColumnPart, settings: PartSettings, name: string): Cell | undefined {
    const { inputColumnProperties, outputColumnProperties } = this.view.surroundings.definition;
    const schema = place.side === 'input' ? inputColumnProperties : outputColumnProperties;
    if (!schema) return undefined;
    const { editor, options } = fieldsOf(schema).find((entry) => entry.name === name) ?? {};
    const value = settingsOf(schema, settings)[name];
    const change: Change<[string | Comparison]> = (component, next) =>
      configure(component.port(place.side, place.port), place.column, {
        [name]: typeof next === 'string' ? next : { ...next },
      });
    if (editor === 'comparison') return { kind: 'comparison', value: value ?? {}, place, set: this.#setter(change) };
    const text = String(value ?? '');
    return options ? this.choice(text, labelOptions(options), change, { place }) : this.text(text, change, { place });
  }

  /** The row of an output column, which can be removed. */
  columnRow({ id }: OutputColumn, cells: GridRow['cells'], port = 'Output'): GridRow {
    return { key: id, cells, remove: this.command((component) => component.output(port).removeColumn(id)) };
  }

  /** Ticks and names the columns of an input that go on to `Output`. */
  passThroughGrid(title: string, input: string): Grid {
    const copies = new Map(this.view.output('Output').columns.map((column) => [column.sources?.[input], column]));
    const rows = this.view.getVirtualInput(input).columns.map((column): GridRow => {
      const copy = copies.get(column.id);
      const tick = this.checkbox(copy !== undefined, (component, isTicked) => {
        if (copy && !isTicked) component.output('Output').removeColumn(copy.id);
        if (!copy && isTicked) addCopy(component.output('Output'), component.input(input), column.id);
      });
      return { key: column.id, cells: [tick, columnLabel(column), copy && this.name(copy)] };
    });
    const all = this.button('Pass all on', (component) => passAllOn(component, component.input(input)));
    const actions = rows.every(({ key }) => copies.has(key)) ? [] : [all];
    return { title, headings: ['Pass on', 'Input column', 'Output name'], rows, actions };
  }

  #setter<Value>(change: Change<[Value]>): (value: Value) => Command {
    return (value) => this.command((component) => change(component, value));
  }
}
