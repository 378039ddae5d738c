import type { ComponentDefinition } from '@millrace/shared/components';
import { flatFileFormat, formatOfFile } from '@millrace/shared/components/files';
import {
  freeName,
  graphOf,
  type Id,
  type PortRef,
  type Position,
  type Side,
  type Task,
} from '@millrace/shared/document';
import type { Transaction } from '@millrace/shared/editing';
import { freePosition, positionOf, roomOnPath, rowStep, snapped } from '@millrace/shared/layout';
import { edit, openEditor, pathFrom, select, shownFlow, useDesigner } from '../state/index.ts';
import { toast } from '../ui/index.ts';
import { freePorts, soleComponent } from './actions.ts';

/** Where a new component goes. With none of these, it follows the selected component or joins the selected path. */
export interface Placement {
  readonly position?: Position;
  /** The port that it is attached to. */
  readonly port?: PortRef & { readonly side: Side };
  /** The path that it is inserted on. */
  readonly path?: Id;
}

/** Under the component that it follows, or else in the top row. */
function placeFor(flow: Task, follows?: Id): Position {
  const document = useDesigner.getState().history.present;
  const anchor = follows ?? graphOf(flow).order[0];
  const { x, y } = anchor ? positionOf(document, flow, anchor) : { x: 0, y: 0 };
  return freePosition(document, flow, { x, y: follows ? y + rowStep : y });
}

/** On the selected path, or after the selected component's first free output. */
export function placementBySelection(): Placement {
  const state = useDesigner.getState();
  const [flow, component, [selected = '', ...others]] = [shownFlow(state), soleComponent(), state.selection];
  if (flow?.paths[selected] && others.length === 0) return { path: selected };
  if (!flow || !component) return {};
  const free = freePorts(flow, component, 'output');
  const output = flow.components[component]?.outputs.find(({ name, isErrorOut }) => !isErrorOut && free.includes(name));
  return output ? { port: { side: 'output', component, port: output.name } } : {};
}

/** A source has no input to attach, and a destination passes no rows on. */
export function canBePlaced({ role }: Pick<ComponentDefinition, 'role'>, { port, path }: Placement): boolean {
  if (path !== undefined) return role === 'transform';
  return !port || role !== (port.side === 'output' ? 'source' : 'destination');
}

/** The components below step aside if they must. */
export function insertOnPath(transaction: Transaction, flowId: Id, pathId: Id, id: Id): void {
  const flow = transaction.document.tasks[flowId];
  const path = flow?.paths[pathId];
  if (flow && path) {
    const { position, moves } = roomOnPath(transaction.document, flow, path, id);
    for (const [moved, to] of [...moves, [id, position] as const]) transaction.place(moved, to);
  }
  transaction.insertOnPath(pathId, id);
}

export function addComponent(definition: ComponentDefinition, wanted = placementBySelection()): void {
  const state = useDesigner.getState();
  const flow = shownFlow(state);
  if (!flow) return;
  const { position, port, path }: Placement = canBePlaced(definition, wanted) ? wanted : { position: wanted.position };
  const added = edit((transaction) => {
    const { id, inputs, outputs } = transaction.addComponent(state.flowId, definition.kind, {
      position: snapped(position ?? placeFor(flow, port?.component)),
    });
    if (path !== undefined) insertOnPath(transaction, state.flowId, path, id);
    else if (port) {
      const { side, ...other } = port;
      const own = { component: id, port: (side === 'output' ? inputs : outputs)[0]?.name ?? '' };
      if (side === 'output') transaction.attachPathAndPropagateNotifications(other, own);
      else transaction.attachPathAndPropagateNotifications(own, other);
    }
    return id;
  });
  if (added && state.editing !== undefined) openEditor(added.result);
  else if (added) select([added.result]);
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
  if (!flow) {
    toast('A source belongs in a data flow. Open one first.');
    return;
  }
  const fileName = path.slice(path.lastIndexOf('/') + 1);
  const names = Object.values(flow.components).map(({ name }) => name);
  const added = edit((transaction) => {
    const { id } = transaction.addComponent(state.flowId, (formatOfFile(path) ?? flatFileFormat).kind, {
      name: freeName(fileName.replace(/(?<=.)\.[^.]*$/, ''), names),
      position: freePosition(state.history.present, flow, snapped(position ?? placeFor(flow))),
    });
    transaction.setConnection(id, connectionForFile(transaction, fileName, pathFrom(state.file, path)));
    return id;
  });
  if (added) openEditor(added.result);
}
