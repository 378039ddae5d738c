import {
  childrenOf,
  dataFlowKind,
  eventHandlerKind,
  handlerAround,
  type Id,
  type PackageDocument,
} from '../../document/index.ts';
import { arrangeBoxes, nodeHeight, nodeWidth, overlaps, type Rect, type Size } from '../../layout/index.ts';
import { taskDefinitionOf } from '../../tasks/index.ts';
import type { PackageReader } from '../package-reader.ts';
import { descendants, element, find, findAll, type XmlElement } from '../xml/element.ts';
import { parseEmbedded } from '../xml/parse.ts';
import { containerInset, scale } from './scale.ts';

type Boxes = Map<Id, Rect>;

/** The factors by which boxes are moved apart. The first at which none covers another is taken. */
const widestSpread = 1.5;
const spreads = [1, 1.15, 1.3, widestSpread];

/** Coordinates can be NaN, or absurd. */
function rectangleOf({ attributes: { TopLeft = '', Size = '' } }: XmlElement): Rect | undefined {
  const numbers = `${TopLeft},${Size}`.split(',').map(Number.parseFloat);
  const [x = 0, y = 0, width = 0, height = 0] = numbers;
  return numbers.length === 4 && numbers.every((each) => Math.abs(each) < 1e6) ? { x, y, width, height } : undefined;
}

const isCrowded = (boxes: readonly Rect[]): boolean =>
  boxes.some((box, index) => boxes.some((other, otherIndex) => otherIndex < index && overlaps(box, other)));

/** Lays out one canvas or container as its author did, with as much more room as the larger boxes need. */
class Surface {
  constructor(
    readonly document: PackageDocument,
    readonly drawn: Boxes,
  ) {}

  /** Gives back the size that its contents need, if they were drawn. */
  place(parent: Id | undefined): Size | undefined {
    const { tasks, notes, layout } = this.document;
    const flow = parent === undefined || tasks[parent]?.kind !== dataFlowKind ? undefined : tasks[parent];
    const ids = flow ? Object.keys(flow.components) : childrenOf(this.document, parent);
    const sizes = new Map(ids.map((id) => [id, this.#sizeOf(id)]));
    const noteIds = Object.keys(notes).filter((id) => notes[id]?.parent === parent);
    const spread = spreads.find((each) => !isCrowded([...this.#scaled(sizes, each).values()]));
    const isUsable = ids.every((id) => this.drawn.has(id)) && (spread !== undefined || flow !== undefined);
    // Components without a position are arranged when they are drawn.
    const fallback = (): Boxes => (flow ? new Map() : this.#arranged(sizes));
    const boxes = isUsable ? this.#scaled(sizes, spread ?? widestSpread) : fallback();
    for (const id of noteIds) boxes.set(id, this.#scaledBox(id, spread ?? widestSpread));
    const isWithin = parent !== undefined && !flow && tasks[parent]?.kind !== eventHandlerKind;
    const all = [...boxes.values()];
    const shift = (axis: 'x' | 'y'): number =>
      isWithin ? containerInset[axis] - all.reduce((least, box) => Math.min(least, box[axis]), 0) : 0;
    const [right, down] = [shift('x'), shift('y')];
    for (const [id, { x, y, width, height }] of boxes) {
      const hasSize = id in notes || this.#isContainer(id);
      layout[id] = { x: Math.round(x + right), y: Math.round(y + down), ...(hasSize && { width, height }) };
    }
    const reach = (far: (box: Rect) => number): number =>
      Math.round(all.reduce((most, box) => Math.max(most, far(box)), 0) + containerInset.x);
    return isWithin
      ? { width: reach((box) => box.x + right + box.width), height: reach((box) => box.y + down + box.height) }
      : undefined;
  }

  #isContainer(id: Id): boolean {
    const task = this.document.tasks[id];
    if (!task) return false;
    return Boolean(taskDefinitionOf(task.kind).isContainer) || childrenOf(this.document, id).length > 0;
  }

  #sizeOf(id: Id): Size {
    const needed = id in this.document.tasks ? this.place(id) : undefined;
    if (!needed || !this.#isContainer(id)) return { width: nodeWidth, height: nodeHeight };
    const { width, height } = this.#scaledBox(id, 1);
    return {
      width: Math.max(width, needed.width, nodeWidth + 2 * containerInset.x),
      height: Math.max(height, needed.height, nodeHeight + containerInset.y),
    };
  }

  #scaledBox(id: Id, spread: number): Rect {
    const { x, y, width, height } = this.drawn.get(id) ?? { x: 0, y: 0, width: 120, height: 60 };
    const size = { width: Math.round(width * scale.x), height: Math.round(height * scale.y) };
    return { x: x * scale.x * spread, y: y * scale.y * spread, ...size };
  }

  /** Boxes keep their centre lines, so that a straight path stays straight whatever the length of the names. */
  #scaled(sizes: ReadonlyMap<Id, Size>, spread: number): Boxes {
    return new Map(
      [...sizes].map(([id, size]) => {
        const { x, y, width } = this.#scaledBox(id, spread);
        return [id, { x: x + (width * spread - size.width) / 2, y, ...size }];
      }),
    );
  }

  #arranged(sizes: ReadonlyMap<Id, Size>): Boxes {
    const positions = arrangeBoxes(sizes, Object.values(this.document.constraints));
    return new Map([...sizes].map(([id, size]) => [id, { x: 0, y: 0, ...positions.get(id), ...size }]));
  }
}

/** Takes positions and notes out of the file. What stays there is the drawing of what the model lacks. */
export function readLayout(reader: PackageReader): void {
  const { document, root } = reader;
  const holder = find(root, 'DesignTimeProperties');
  const surfaces = (holder && parseEmbedded(holder.text)?.children) ?? [];
  const drawn: Boxes = new Map();
  const kept: XmlElement[] = [];
  const handlers = new Set<Id>();
  for (const surface of surfaces.filter((each) => find(each, 'LayoutInfo'))) {
    const surfaceId = reader.idAt(surface.attributes['design-time-name']);
    if (surface.tag !== 'Package' && !surfaceId) {
      for (const graph of findAll(surface, 'LayoutInfo/GraphLayout'))
        graph.children = graph.children.filter(({ tag }) => tag !== 'EdgeLayout');
      kept.push(surface);
      continue;
    }
    const handler = handlerAround(document, surfaceId);
    if (handler) handlers.add(handler);
    for (const xml of descendants(surface)) {
      const { Id, Text, ParentId } = xml.attributes;
      const id = xml.tag === 'AnnotationLayout' && Text ? reader.mintId('note') : reader.idAt(Id);
      const [rectangle, parent] = [rectangleOf(xml), reader.idAt(ParentId) ?? surfaceId];
      if (id && rectangle) drawn.set(id, rectangle);
      if (id && Text) document.notes[id] = { text: Text.replace(/\r\n?/g, '\n'), parent };
    }
  }
  for (const canvas of [undefined, ...handlers]) new Surface(document, drawn).place(canvas);
  if (holder) Object.assign(holder, { text: '', children: [element('Objects', {}, kept)] });
}
