import type { Column, ColumnSet } from '../../../analysis/columns.ts';
import type { ComponentView } from '../../../analysis/component-view.ts';
import { freeName, type Id, namesOf, type Output, type OutputColumn, type Part } from '../../../document/index.ts';
import type { ComponentEditor, InputEditor, NewColumn, OutputEditor } from '../../../editing/index.ts';
import { type DataType, familyOf } from '../../../types/index.ts';
import { listOf } from '../../../wording/index.ts';
import type { FailureSite } from '../../definition.ts';

export type View = ComponentView<unknown>;

export interface ColumnPart extends Part {
  readonly column: Id;
}

export const inputPart = (column: Id, port = 'Input'): ColumnPart => ({ side: 'input', port, column });

export const outputPart = (column: Id, port = 'Output'): ColumnPart => ({ side: 'output', port, column });

export const isText = (column: { type: DataType } | undefined): boolean =>
  column !== undefined && familyOf(column.type) === 'text';

/** The columns that arrive at an input, or leave an output. */
export const columnsAt = (view: View, { side, port }: Part): ColumnSet =>
  side === 'input' ? view.getVirtualInput(port) : view.outputColumns(port);

export const columnAt = (view: View, part: ColumnPart): Column | undefined =>
  columnsAt(view, part).byId.get(part.column);

/** The output column that is made from an input column. */
export const copyOf = ({ columns }: Output, input: string, id: Id): OutputColumn | undefined =>
  columns.find(({ sources }) => sources?.[input] === id);

/** The input columns that a component overwrites. */
export const replacedColumns = (view: View): ReturnType<View['selectedColumns']> =>
  view.selectedColumns('Input').filter(({ selection }) => selection.usage === 'readWrite');

/** Every column that a synchronous component writes: those that it overwrites, then those that it adds. */
export const writtenSites = (view: View, port = 'Output'): FailureSite[] => [
  ...replacedColumns(view).map(({ column }) => ({ ...inputPart(column.id), label: column.name, canTruncate: true })),
  ...view.output(port).columns.map(({ id, name }) => ({ ...outputPart(id, port), label: name, canTruncate: true })),
];

/** Their names, for a subtitle. */
export const describeWritten = (view: View): string | undefined =>
  listOf(writtenSites(view).map(({ label }) => label)) || undefined;

/** The ports of a component that works row by row. */
export function addSynchronousPorts(component: ComponentEditor<unknown>, { errors = false } = {}): void {
  component.addInput('Input');
  component.addOutput('Output', { synchronousWith: 'Input' });
  if (errors) component.addErrorOutput({ synchronousWith: 'Input' });
}

/** `name`, numbered if a column that arrives or is added already has it. */
export function unusedName(component: ComponentEditor<unknown>, name: string, port = 'Output'): string {
  const taken = [...component.input('Input').getVirtualInput().columns, ...component.output(port).value.columns];
  return freeName(name, namesOf(taken));
}

/** Adds an output column made from an input column, by default under the same name. */
export function addCopy(output: OutputEditor, input: InputEditor, id: Id, column: Partial<NewColumn> = {}): Id {
  const name = column.name ?? input.getVirtualInput().byId.get(id)?.name ?? id;
  return output.addColumn({ ...column, name: output.freeColumnName(name), sources: { [input.name]: id } });
}

/** Adds `Copy of price` beside `price`. */
export function addNamedCopy(component: ComponentEditor<unknown>, id: Id, column: Partial<NewColumn> = {}): Id {
  const input = component.input('Input');
  const name = unusedName(component, `Copy of ${input.getVirtualInput().byId.get(id)?.name}`);
  return addCopy(component.output('Output'), input, id, { ...column, name });
}

/** Gives an output column to every arriving column that has none. */
export function passAllOn(component: ComponentEditor<unknown>, input: InputEditor): void {
  const output = component.output('Output');
  const passed = new Set(output.value.columns.map(({ sources }) => sources?.[input.name]));
  output.addCopies(
    input.name,
    input.getVirtualInput().columns.filter(({ id }) => !passed.has(id)),
  );
}

/** Removes settings from an input column, and stops overwriting it. */
export function stopReplacing(input: InputEditor, id: Id, ...properties: string[]): void {
  for (const property of properties) input.setColumnProperty(id, property, undefined);
  input.setUsageType(id, 'readOnly');
  input.release([id]);
}
