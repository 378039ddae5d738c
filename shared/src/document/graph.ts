import { type Id, sortedEntries } from './common.ts';
import { type Component, portsOf, type Side } from './component.ts';
import type { Path, PortRef, Task } from './package.ts';

export interface Edge extends Path {
  readonly id: Id;
}

/** A path that only a merge or a text editor can make. The graph leaves it out. */
export interface BrokenPath {
  readonly edge: Edge;
  readonly fault: 'dangling' | 'portTaken' | 'cycle';
}

const endAt = (path: Path, side: Side): PortRef => (side === 'input' ? path.to : path.from);

/** A data flow's paths, indexed. It has no cycles, and at most one path on a port. */
export class FlowGraph {
  /** Every component, each after those that feed it. */
  readonly order: Id[] = [];
  readonly brokenPaths: BrokenPath[] = [];
  readonly #edges: Record<Side, Map<Id, Map<string, Edge>>> = { input: new Map(), output: new Map() };

  constructor({ components, paths }: Task) {
    const exists = ({ component, port }: PortRef, side: Side): boolean => {
      const found = Object.hasOwn(components, component) && components[component];
      return found ? portsOf(found, side).some(({ name }) => name === port) : false;
    };
    for (const [id, path] of sortedEntries(paths)) {
      const edge = { ...path, id };
      if (!exists(edge.from, 'output') || !exists(edge.to, 'input')) this.brokenPaths.push({ edge, fault: 'dangling' });
      else if (this.pathAt('output', edge.from) || this.pathAt('input', edge.to)) {
        this.brokenPaths.push({ edge, fault: 'portTaken' });
      } else for (const side of ['input', 'output'] as const) this.#at(side, edge).set(endAt(edge, side).port, edge);
    }
    const placed = new Map<Id, boolean>();
    for (const id of Object.keys(components).sort()) this.#place(id, placed);
  }

  pathAt(side: Side, { component, port }: PortRef): Edge | undefined {
    return this.#edges[side].get(component)?.get(port);
  }

  pathsAt(side: Side, component: Id): Edge[] {
    return [...(this.#edges[side].get(component)?.values() ?? [])];
  }

  /** The component and all that it feeds, in order. */
  downstreamFrom(component: Id): Id[] {
    return this.#reach(component, (id) => this.pathsAt('output', id).map(({ to }) => to.component));
  }

  /** All that feeds the component, and then the component, in order. The walk stops at any that is not wanted. */
  upstreamFrom(component: Id, isWanted: (id: Id) => boolean = () => true): Id[] {
    return this.#reach(component, (id) =>
      this.pathsAt('input', id)
        .map(({ from }) => from.component)
        .filter(isWanted),
    );
  }

  #reach(start: Id, neighbours: (id: Id) => Id[]): Id[] {
    const reached = new Set([start]);
    for (const id of reached) for (const neighbour of neighbours(id)) reached.add(neighbour);
    return this.order.filter((id) => reached.has(id));
  }

  #at(side: Side, edge: Edge): Map<string, Edge> {
    const { component } = endAt(edge, side);
    const byPort = this.#edges[side].get(component) ?? new Map<string, Edge>();
    this.#edges[side].set(component, byPort);
    return byPort;
  }

  /** `placed` is false for a component whose upstream is still being walked: a path from it closes a cycle. */
  #place(id: Id, placed: Map<Id, boolean>): void {
    if (placed.has(id)) return;
    placed.set(id, false);
    for (const edge of this.pathsAt('input', id)) {
      if (placed.get(edge.from.component) === false) {
        this.brokenPaths.push({ edge, fault: 'cycle' });
        for (const side of ['input', 'output'] as const) this.#at(side, edge).delete(endAt(edge, side).port);
      } else this.#place(edge.from.component, placed);
    }
    placed.set(id, true);
    this.order.push(id);
  }
}

const hasSamePorts = (a: Component, b: Component | undefined): boolean =>
  a === b ||
  (['input', 'output'] as const).every((side) => {
    const [own, other] = [portsOf(a, side), b && portsOf(b, side)];
    return own.length === other?.length && own.every(({ name }, index) => name === other[index]?.name);
  });

function hasSameComponents({ components }: Task, earlier: Task): boolean {
  const ids = Object.keys(components);
  return (
    ids.length === Object.keys(earlier.components).length &&
    ids.every((id) => hasSamePorts(components[id] as Component, earlier.components[id]))
  );
}

const graphs = new WeakMap<Task, FlowGraph>();
const lastWithPaths = new WeakMap<Task['paths'], Task>();

/** Most edits change no path or port, and so keep the graph. */
export function graphOf(flow: Task): FlowGraph {
  const known = graphs.get(flow);
  if (known) return known;
  const earlier = lastWithPaths.get(flow.paths);
  const graph = earlier && hasSameComponents(flow, earlier) ? graphOf(earlier) : new FlowGraph(flow);
  graphs.set(flow, graph);
  if (Object.isFrozen(flow.paths)) lastWithPaths.set(flow.paths, flow);
  return graph;
}
