import { graphOf, type Id, type Position, portsOf, type Side, type Task } from '@millrace/shared/document';
import type { Transaction } from '@millrace/shared/editing';
import { arrangeFlow, isErrorPath } from '@millrace/shared/layout';
import { edit, fitCanvas, focusPane, select, shownFlow, useDesigner } from '../state/index.ts';
import { notesIn } from './notes.ts';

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

export interface PathEnd {
  readonly component: Id;
  /** By default, the first that is free. */
  readonly port?: string;
}

/** The port that a drag to or from this end means. */
export function portAt(flow: Task, { component: id, port }: PathEnd, side: Side): string {
  const free = freePorts(flow, id, side);
  const { component, definition } = useDesigner.getState().analysis.components.get(id) ?? {};
  // A component that grows ports always has a spare, which is what a drag to one of the others means.
  if (port !== undefined && (free.includes(port) || definition?.grows !== side)) return port;
  const [first] = component ? portsOf(component, side) : [];
  const usual = free.find((name) => !component?.outputs.some((each) => each.isErrorOut && each.name === name));
  return usual ?? first?.name ?? '';
}

/** Gives false if the path is refused, after saying why. */
export function attach(from: PathEnd, to: PathEnd): boolean {
  const flow = shownFlow(useDesigner.getState());
  if (!flow) return false;
  const output = { component: from.component, port: portAt(flow, from, 'output') };
  const input = { component: to.component, port: portAt(flow, to, 'input') };
  return edit((transaction) => transaction.attachPathAndPropagateNotifications(output, input)) !== undefined;
}

export function moveNodes(positions: ReadonlyMap<Id, Position>, merge?: string): void {
  const { layout } = useDesigner.getState().history.present;
  edit(
    (transaction) => {
      for (const [id, { x, y }] of positions) {
        if (layout[id]?.x !== x || layout[id].y !== y) transaction.place(id, { x, y });
      }
    },
    { merge },
  );
}

export function tidyLayout(): void {
  const flow = shownFlow(useDesigner.getState());
  if (!flow) return;
  moveNodes(arrangeFlow(flow));
  fitCanvas();
}

/** Where rows have one way into a component and one way on, they take it without the component. */
function healAround(transaction: Transaction, flow: Task, id: Id): void {
  const graph = graphOf(flow);
  const [arriving, ...otherArriving] = graph.pathsAt('input', id);
  const [leaving, ...otherLeaving] = graph.pathsAt('output', id).filter((path) => !isErrorPath(flow, path));
  if (arriving && leaving && otherArriving.length + otherLeaving.length === 0)
    transaction.joinAround(arriving.id, leaving.id);
}

export function deleteSelection({ heal }: { readonly heal: boolean }): void {
  const { selection, flowId } = useDesigner.getState();
  const chosen = new Set(selection);
  edit((transaction) => {
    const flow = (): Task => transaction.document.tasks[flowId] as Task;
    for (const [id, { from, to }] of Object.entries(flow().paths)) {
      // A selection box takes the paths of its components too, and those must last until they are healed.
      if (chosen.has(id) && !chosen.has(from.component) && !chosen.has(to.component)) transaction.detachPath(id);
    }
    const downstreamFirst = graphOf(flow()).order.toReversed();
    for (const id of downstreamFirst.filter((each) => chosen.has(each))) {
      if (heal) healAround(transaction, flow(), id);
      transaction.removeComponent(id);
    }
    for (const id of notesIn(transaction.document, flowId)) if (chosen.has(id)) transaction.removeNote(id);
  });
  focusPane('canvas');
}

export function selectAll(): void {
  const state = useDesigner.getState();
  select([...Object.keys(shownFlow(state)?.components ?? {}), ...notesIn(state.history.present, state.flowId)]);
}
