import { type Component, graphOf, type Id, type Position, type Side, type Task } from '@millrace/shared/document';
import { isErrorPath, nodeWidth, portSize } from '@millrace/shared/layout';
import { type BorderPoint, type Face, isLevel } from './faces.ts';

export interface Box extends Position {
  readonly height: number;
}

/** A port's centre, from its node's corner. */
export interface PlacedPort extends BorderPoint {
  readonly side: Side;
  readonly name: string;
  readonly isAttached: boolean;
  readonly isError: boolean;
}

const clearance = 24;

/** A path flows down where it can, across to a neighbour, and out of the side when it branches far off. */
function facesOf(from: Box, to: Box, isBranch: boolean): Record<Side, Face> {
  const across = to.x - from.x;
  const [near, far] = across < 0 ? (['left', 'right'] as const) : (['right', 'left'] as const);
  if (to.y >= from.y + from.height + clearance) {
    return { output: isBranch && Math.abs(across) > nodeWidth * 0.75 ? near : 'bottom', input: 'top' };
  }
  return { output: near, input: Math.abs(across) >= nodeWidth + clearance ? far : near };
}

interface Slot extends Omit<PlacedPort, 'x' | 'y'> {
  /** Where its path leads. Ports stand in this order, so that their paths do not cross. */
  readonly towards?: Position;
}

/**
 * Attached ports share the middle of a face, and one whose path leads straight ahead has the very middle.
 * Free ones stand outside them.
 */
function spread(slots: readonly Slot[], face: Face, box: Box): [Slot, PlacedPort][] {
  const { height } = box;
  const along = ({ towards = box }: Slot): number => (isLevel(face) ? towards.x - box.x : towards.y - box.y);
  const attached = slots.filter((slot) => slot.isAttached).sort((a, b) => along(a) - along(b));
  const middle = attached.length > 0 ? attached : slots;
  const straight = attached.findIndex((slot) => along(slot) === 0);
  const centre = straight < 0 ? (middle.length - 1) / 2 : straight;
  const steps = new Map(middle.map((slot, index) => [slot, index - centre]));
  for (const slot of slots.filter((each) => !steps.has(each))) {
    const [least, most] = [Math.min(...steps.values()), Math.max(...steps.values())];
    steps.set(slot, most <= -least ? most + 1 : least - 1);
  }
  const half = (isLevel(face) ? nodeWidth : height) / 2;
  const pitch = Math.min(isLevel(face) ? 64 : portSize, (half - 8) / Math.max(...[...steps.values()].map(Math.abs)));
  return [...steps].map(([slot, step]) => {
    const { side, name, isAttached, isError } = slot;
    const offset = Math.round(half + step * pitch);
    const x = isLevel(face) ? offset : face === 'left' ? 0 : nodeWidth;
    const y = isLevel(face) ? (face === 'top' ? 0 : height) : offset;
    return [slot, { side, name, face, isAttached, isError, x, y }];
  });
}

/** A component's ports in their own order, each placed to face what it is attached to. */
export function placePorts(flow: Task, id: Id, component: Component, boxOf: (id: Id) => Box): PlacedPort[] {
  const graph = graphOf(flow);
  const routed = (side: Side, port: string): Pick<Slot, 'face' | 'towards'> | undefined => {
    const edge = graph.pathAt(side, { component: id, port });
    if (!edge) return undefined;
    const [from, to] = [boxOf(edge.from.component), boxOf(edge.to.component)];
    const siblings = graph.pathsAt('output', edge.from.component);
    const isBranch = isErrorPath(flow, edge) || siblings.length > 1;
    const isPassed = (box: Box): boolean => Math.abs(box.x - from.x) < nodeWidth / 2 && box.y > from.y && box.y < to.y;
    // A short cut down its own lane goes round the components that it skips.
    const isShortCut =
      Math.abs(to.x - from.x) < nodeWidth / 2 && siblings.some((other) => isPassed(boxOf(other.to.component)));
    return { face: isShortCut ? 'left' : facesOf(from, to, isBranch)[side], towards: side === 'input' ? from : to };
  };
  const ports = [
    ...component.inputs.map(({ name }) => ({ side: 'input' as const, name, isError: false })),
    ...component.outputs.map(({ name, isErrorOut }) => ({ side: 'output' as const, name, isError: !!isErrorOut })),
  ].map((port) => ({ ...port, route: routed(port.side, port.name) }));

  const taken = new Set(ports.map(({ route }) => route?.face));
  const freeFace = (side: Side, isError: boolean): Face => {
    if (side === 'input') return 'top';
    if (isError || taken.has('bottom')) return taken.has('right') && !taken.has('left') ? 'left' : 'right';
    taken.add('bottom');
    return 'bottom';
  };
  const slots = ports.map(
    ({ route, ...port }): Slot => ({
      ...port,
      isAttached: route !== undefined,
      ...(route ?? { face: freeFace(port.side, port.isError) }),
    }),
  );
  const placed = new Map(
    [...new Set(slots.map(({ face }) => face))].flatMap((face) => {
      const onFace = slots.filter((slot) => slot.face === face);
      return spread(onFace, face, boxOf(id));
    }),
  );
  return slots.flatMap((slot) => placed.get(slot) ?? []);
}
