import type { Column } from '../analysis/columns.ts';
import type { ComponentView } from '../analysis/component-view.ts';
import type { Fix } from '../analysis/diagnostic.ts';
import { flowIdOf, freeName, graphOf, type Id, type Task } from '../document/index.ts';
import type { Command, ComponentEditor, InputEditor, Transaction } from '../editing/index.ts';
import { refuse } from '../editing/refusal.ts';
import { columnStep, freePosition, positionOf, roomOnPath } from '../layout/index.ts';
import type { DataType } from '../types/index.ts';

// The quick fixes that reach beyond the component which has the problem.

type View = ComponentView<unknown>;

const flowOf = (edit: Transaction, component: Id): Task =>
  edit.document.tasks[flowIdOf(edit.document, component) ?? ''] as Task;

/** A component without a position is arranged afresh when the flow changes, and would jump. */
function keepPositions(edit: Transaction, flow: Task): void {
  const { document } = edit;
  for (const id of Object.keys(flow.components))
    if (!document.layout[id]) edit.moveComponent(id, positionOf(document, flow, id));
}

/** The Data Conversion that feeds the input, which is put there if there is none. */
function conversionBefore(edit: Transaction, view: View, port: string): ComponentEditor {
  const flow = flowOf(edit, view.id);
  const path = graphOf(flow).pathAt('input', { component: view.id, port }) ?? refuse(`${port} has no path.`);
  const feeder = edit.component(path.from.component);
  if (feeder.value.kind === 'dataConversion' && path.from.port === 'Output') return feeder;
  keepPositions(edit, flow);
  const { position, moves } = roomOnPath(edit.document, flow, path);
  for (const [id, to] of moves) edit.moveComponent(id, to);
  const conversion = edit.addComponent(view.surroundings.flowId, 'dataConversion', { position });
  edit.insertOnPath(path.id, conversion.id);
  return conversion;
}

/** Converts a column before it reaches an input. `use` then puts the converted copy in its place. */
export const insertConversion = (
  view: View,
  port: string,
  column: Column,
  type: DataType,
  use: (input: InputEditor, converted: Id) => void,
): Fix => ({
  title: 'Insert a Data Conversion',
  apply(edit) {
    const input = edit.component(view.id).input(port);
    const taken = input.getVirtualInput().columns.map(({ name }) => name);
    const name = freeName(`${column.name} converted`, taken);
    const conversion = conversionBefore(edit, view, port);
    const output = conversion.output('Output');
    // A column that this very conversion makes does not arrive at its input, so the copy starts from the same source.
    const source = column.componentId === conversion.id ? output.column(column.id).sources?.Input : column.id;
    use(input, output.addColumn({ name, type, sources: source ? { Input: source } : {} }));
  },
});

/** The file lies beside the package. It is named by the component's id, so that no other file is written over. */
export const addErrorDestination = ({ id, component, surroundings }: View, port: string): Fix => ({
  title: 'Add a destination for them',
  apply(edit) {
    const { document, environment } = edit;
    const flow = flowOf(edit, id);
    const connections = Object.values({ ...environment.workspace.connections, ...document.connections });
    const taken = [...connections, ...Object.values(flow.components)].map(({ name }) => name);
    const name = freeName(`${component.name} errors`, taken);
    const { x, y } = positionOf(document, flow, id);
    keepPositions(edit, flow);
    const position = freePosition(document, flow, { x: x + columnStep, y });
    const file = edit.addComponent(surroundings.flowId, 'flatFileDestination', { name, position });
    edit.setConnection(file.id, edit.putConnection({ name, kind: 'file', settings: { path: `${file.id}.csv` } }));
    edit.attachPathAndPropagateNotifications({ component: id, port }, { component: file.id, port: 'Input' });
  },
});

/** Puts a column in the place of a lost one, in every component of the flow that has lost the one and is given the other. */
export const rebindEverywhere =
  (component: Id, lost: Id, replacement: Id): Command =>
  (edit) => {
    for (const id of graphOf(flowOf(edit, component)).order) {
      for (const input of edit.component(id).inputs.filter((each) => each.selected(lost))) {
        const { byId } = input.getVirtualInput();
        if (!byId.has(lost) && byId.has(replacement)) input.rebind(lost, replacement);
      }
    }
  };
