import type { ComponentDefinition } from '@millrace/shared/components';
import { flatFileFormat, formatOfFile } from '@millrace/shared/components/files';
import { freeName, graphOf, type Id, type Position, portsOf, type Side, type Task } from '@millrace/shared/document';
import type { Transaction } from '@millrace/shared/editing';
import { arrangeFlow, freePosition, positionOf, rowStep, snapped } from '@millrace/shared/layout';
import { edit, focusPane, openEditor, select, shownFlow, useDesigner } from '../state/index.ts';

/** The selected component, if it is all that is selected. */
export function soleComponent({ selection, analysis } = useDesigner.getState()): Id | undefined {
  return selection.length === 1 ? selection.find((id) => analysis.components.has(id)) : undefined;
}

/** The ports that could take a path, with an error output last. */
export function freePorts(flow: Task, id: Id, side: Side): string[] {
  const component = flow.components[id];
  const names = component ? portsOf(component, side).map(({ name }) => name) : [];
  return names.filter((port) => !graphOf(flow).pathAt(side, { component: id, port }));
}

/** Under the component that it follows, or else in the top row. */
function placeFor(flow: Task, follows?: Id): Position {
  const document = useDesigner.getState().history.present;
  const anchor = follows ?? graphOf(flow).order[0];
  const { x, y } = anchor ? positionOf(document, flow, anchor) : { x: 0, y: 0 };
  return freePosition(document, flow, { x, y: follows ? y + rowStep : y });
}

/** Without a position, the new component goes under the selected one and takes its rows. */
export function addComponent({ kind, role }: ComponentDefinition, position?: Position): void {
  const state = useDesigner.getState();
  const flow = shownFlow(state);
  if (!flow) return;
  const follows = position || role === 'source' ? undefined : soleComponent();
  const output = flow.components[follows ?? '']?.outputs.find(
    ({ name, isErrorOut }) => !isErrorOut && follows && freePorts(flow, follows, 'output').includes(name),
  );
  const added = edit((transaction) => {
    const { id, inputs } = transaction.addComponent(state.flowId, kind, {
      position: snapped(position ?? placeFor(flow, follows)),
    });
    if (follows && output && inputs[0]) {
      const from = { component: follows, port: output.name };
      transaction.attachPathAndPropagateNotifications(from, { component: id, port: inputs[0].name });
    }
    return id;
  });
  if (added) select([added.result]);
}

/** The way from the open package's folder to a file in the workspace. */
function pathFromPackage(path: string): string {
  const [from, to] = [(useDesigner.getState().file ?? '').split('/').slice(0, -1), path.split('/')];
  const differsAt = from.findIndex((folder, depth) => folder !== to[depth]);
  const shared = differsAt < 0 ? from.length : differsAt;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/');
}

function connectionForFile(transaction: Transaction, name: string, path: string): Id {
  const own = Object.entries(transaction.document.connections);
  const existing = own.find(([, { kind, settings }]) => kind === 'file' && settings.path === path);
  if (existing) return existing[0];
  const taken = Object.values({
    ...transaction.environment.workspace.connections,
    ...transaction.document.connections,
  });
  const names = taken.map((connection) => connection.name);
  return transaction.putConnection({ name: freeName(name, names), kind: 'file', settings: { path } });
}

/** A source with its connection, for a file of the workspace. Its columns follow with the server's answer. */
export function addFileSource(path: string, position?: Position): void {
  const state = useDesigner.getState();
  const flow = shownFlow(state);
  if (!flow) return;
  const fileName = path.slice(path.lastIndexOf('/') + 1);
  const names = Object.values(flow.components).map(({ name }) => name);
  const added = edit((transaction) => {
    const { id } = transaction.addComponent(state.flowId, (formatOfFile(path) ?? flatFileFormat).kind, {
      name: freeName(fileName.replace(/(?<=.)\.[^.]*$/, ''), names),
      position: freePosition(state.history.present, flow, snapped(position ?? placeFor(flow))),
    });
    transaction.setConnection(id, connectionForFile(transaction, fileName, pathFromPackage(path)));
    return id;
  });
  if (added) openEditor(added.result);
}

export interface PathEnd {
  readonly component: Id;
  /** By default, the first that is free. */
  readonly port?: string;
}

/** Gives false if the path is refused, after saying why. */
export function attach(from: PathEnd, to: PathEnd): boolean {
  const flow = shownFlow(useDesigner.getState());
  if (!flow) return false;
  const portAt = ({ component: id, port }: PathEnd, side: Side): string => {
    const free = freePorts(flow, id, side);
    const { component, definition } = useDesigner.getState().analysis.components.get(id) ?? {};
    // A component that grows ports always has a spare, which is what a drag to one of the others means.
    if (port !== undefined && (free.includes(port) || definition?.grows !== side)) return port;
    const [first] = component ? portsOf(component, side) : [];
    const usual = free.find((name) => !component?.outputs.some((each) => each.isErrorOut && each.name === name));
    return usual ?? first?.name ?? '';
  };
  const output = { component: from.component, port: portAt(from, 'output') };
  const input = { component: to.component, port: portAt(to, 'input') };
  return edit((transaction) => transaction.attachPathAndPropagateNotifications(output, input)) !== undefined;
}

export function moveComponents(positions: ReadonlyMap<Id, Position>, merge?: string): void {
  const { layout } = useDesigner.getState().history.present;
  edit(
    (transaction) => {
      for (const [id, { x, y }] of positions) {
        if (layout[id]?.x !== x || layout[id].y !== y) transaction.moveComponent(id, { x, y });
      }
    },
    { merge },
  );
}

/** A focus on the flow itself brings all of it into view. */
export const fitFlow = (): void => useDesigner.setState(({ flowId }) => ({ focus: { task: flowId } }));

export function tidyLayout(): void {
  const flow = shownFlow(useDesigner.getState());
  if (!flow) return;
  moveComponents(arrangeFlow(flow));
  fitFlow();
}

export function deleteSelection(): void {
  const { selection, flowId } = useDesigner.getState();
  edit((transaction) => {
    for (const id of selection) {
      const flow = transaction.document.tasks[flowId];
      if (flow?.components[id]) transaction.removeComponent(id);
      else if (flow?.paths[id]) transaction.detachPath(id);
    }
  });
  focusPane('canvas');
}

export const selectAll = (): void => select(Object.keys(shownFlow(useDesigner.getState())?.components ?? {}));
