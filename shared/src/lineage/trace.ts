import type { Analysis, ComponentAnalysis } from '../analysis/index.ts';
import {
  type FlowGraph,
  graphOf,
  type Id,
  type Output,
  type PackageDocument,
  type PortRef,
  type Side,
} from '../document/index.ts';
import { type Use, usesIn } from './uses.ts';

/** A column, by lineage id, as it arrives at an input or leaves an output. */
export interface ColumnAt extends PortRef {
  readonly side: Side;
  readonly column: Id;
}

/** Where values enter the flow: a column that is read from outside, or made from no other. */
export interface Origin {
  readonly component: Id;
  /** That of the external column, where there is one. */
  readonly name: string;
}

export interface Lineage {
  readonly name: string;
  /** The components and paths on its way, each with the names of the columns that carry its values there. */
  readonly way: ReadonlyMap<Id, ReadonlySet<string>>;
  readonly origins: readonly Origin[];
  /** What is done with it, and with all that is made from it, in the order of the flow. */
  readonly uses: readonly Use[];
}

/** An error row holds its columns as they arrived. */
const keepsValue = (analysis: ComponentAnalysis, output: Output, column: Id): boolean =>
  Boolean(output.isErrorOut) || !usesIn(analysis).replaces(column);

const keyOf = ({ component, port }: PortRef, column: Id): string => `${component}\n${port}\n${column}`;

class Walk {
  readonly way = new Map<Id, Set<string>>();
  readonly origins = new Map<Id, Origin>();
  readonly uses: Use[] = [];
  /** The outputs that the walk upstream came through. */
  readonly passed = new Map<string, { readonly from: PortRef; readonly column: Id }>();
  readonly #isUsed = new Map<string, boolean>();

  constructor(
    readonly analysis: Analysis,
    readonly graph: FlowGraph,
  ) {}

  nameAt({ component, port }: PortRef, column: Id): string | undefined {
    return this.analysis.components.get(component)?.outputs.get(port)?.byId.get(column)?.name;
  }

  mark(name: string, ...ids: Id[]): void {
    for (const id of ids) this.way.set(id, (this.way.get(id) ?? new Set<string>()).add(name));
  }

  upFromInput(input: PortRef, column: Id): void {
    const path = this.graph.pathAt('input', input);
    const name = path && this.nameAt(path.from, column);
    if (!path || name === undefined) return;
    this.mark(name, path.id);
    this.up(path.from, column);
  }

  up(from: PortRef, column: Id): void {
    const analysis = this.analysis.components.get(from.component);
    const leaving = analysis?.outputs.get(from.port)?.byId.get(column);
    if (!analysis || !leaving || this.passed.has(keyOf(from, column))) return;
    this.passed.set(keyOf(from, column), { from, column });
    this.mark(leaving.name, from.component);
    const output = analysis.view.output(from.port);
    const input = leaving.componentId === from.component ? undefined : output.synchronousWith;
    const feeders: readonly Pick<Use, 'input' | 'column'>[] =
      input !== undefined && keepsValue(analysis, output, column)
        ? [{ input, column }]
        : usesIn(analysis).filling(column);
    for (const feeder of feeders) this.upFromInput({ component: from.component, port: feeder.input }, feeder.column);
    if (feeders.length > 0) return;
    const read = analysis.view.mappingsOf(output).find(({ lineageId }) => lineageId === column)?.external;
    this.origins.set(column, { component: from.component, name: (read ?? leaving).name });
  }

  /** A column passes through many components that ignore it. Only a way that ends in a use is marked. */
  down(from: PortRef, column: Id): boolean {
    const isUsed = this.#isUsed.get(keyOf(from, column)) ?? this.#follow(from, column);
    this.#isUsed.set(keyOf(from, column), isUsed);
    return isUsed;
  }

  #follow(from: PortRef, column: Id): boolean {
    const [path, name] = [this.graph.pathAt('output', from), this.nameAt(from, column)];
    const next = path && this.analysis.components.get(path.to.component);
    if (!path || !next || name === undefined) return false;
    const uses = usesIn(next).of(path.to.port, column);
    this.uses.push(...uses);
    let isUsed = uses.length > 0;
    for (const output of next.component.outputs) {
      const passes = output.synchronousWith === path.to.port && keepsValue(next, output, column);
      const filled = uses.flatMap(({ fills }) =>
        fills && !(output.isErrorOut && usesIn(next).replaces(fills)) ? [fills] : [],
      );
      for (const id of passes ? [column, ...filled] : filled)
        isUsed = this.down({ component: next.id, port: output.name }, id) || isUsed;
    }
    if (isUsed) this.mark(name, path.id, next.id);
    return isUsed;
  }
}

function walkUp(document: PackageDocument, analysis: Analysis, at: ColumnAt): Walk | undefined {
  const flow = document.tasks[analysis.components.get(at.component)?.view.surroundings.flowId ?? ''];
  const walk = flow && new Walk(analysis, graphOf(flow));
  if (at.side === 'input') walk?.upFromInput(at, at.column);
  else walk?.up(at, at.column);
  return walk;
}

export const originsOf = (document: PackageDocument, analysis: Analysis, at: ColumnAt): Origin[] => [
  ...(walkUp(document, analysis, at)?.origins.values() ?? []),
];

/** Follows a column back to its sources and on to its destinations. It is undefined if the column is not there. */
export function lineageOf(document: PackageDocument, analysis: Analysis, at: ColumnAt): Lineage | undefined {
  const walk = walkUp(document, analysis, at);
  const [nearest] = walk?.passed.values() ?? [];
  const name = nearest && walk?.nameAt(nearest.from, at.column);
  if (!walk || name === undefined) return undefined;
  walk.mark(name, at.component);
  for (const { from, column } of walk.passed.values()) {
    if (column !== at.column) continue;
    // A source gives its columns to its error output as well.
    const { component, outputs } = analysis.components.get(from.component) as ComponentAnalysis;
    const isBirth = outputs.get(from.port)?.byId.get(column)?.componentId === from.component;
    for (const port of isBirth ? component.outputs.map((output) => output.name) : [from.port])
      walk.down({ ...from, port }, column);
  }
  const order = new Map(walk.graph.order.map((id, index) => [id, index]));
  const uses = walk.uses.sort((a, b) => (order.get(a.component) ?? 0) - (order.get(b.component) ?? 0));
  return { name, way: walk.way, origins: [...walk.origins.values()], uses };
}
