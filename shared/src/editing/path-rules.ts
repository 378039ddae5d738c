import { graphOf, type PortRef, portsOf, type Side, type Task } from '../document/index.ts';

function portFault(flow: Task, side: Side, end: PortRef): string | undefined {
  const component = flow.components[end.component];
  if (!component) return 'A path joins two components of one data flow.';
  const names = portsOf(component, side).map(({ name }) => name);
  if (names.length === 0) return `${component.name} has no ${side}s.`;
  if (!names.includes(end.port))
    return `${component.name} has no ${side} named "${end.port}". It has "${names.join('", "')}".`;
  if (!graphOf(flow).pathAt(side, end)) return undefined;
  const wayOut =
    side === 'output' ? 'Use a Multicast to send its rows to two places.' : 'Use a Union All to combine two paths.';
  return `${end.port} of ${component.name} already has a path. ${wayOut}`;
}

/** Why a path cannot join these two ports, if it cannot. */
export function pathFault(flow: Task, from: PortRef, to: PortRef): string | undefined {
  const [source, target] = [flow.components[from.component], flow.components[to.component]];
  if (source && target && graphOf(flow).downstreamFrom(to.component).includes(from.component)) {
    return source === target
      ? `${source.name} cannot feed itself: that would be a cycle.`
      : `That path would make a cycle, because ${target.name} already feeds ${source.name}.`;
  }
  return portFault(flow, 'output', from) ?? portFault(flow, 'input', to);
}
