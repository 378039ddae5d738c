import { type Constraint, childrenOf, type Id, type PackageDocument } from '@millrace/shared/document';

export type Outcome = 'success' | 'failure';

/** Whether a constraint lets its second task start. The expression is evaluated only if it decides. */
export async function isMet(
  { outcome, evaluation = 'outcome', expression = '' }: Constraint,
  actual: Outcome,
  holds: (expression: string) => Promise<boolean>,
): Promise<boolean> {
  const matches = outcome === 'completion' || outcome === actual;
  if (evaluation === 'outcome') return matches;
  if (evaluation === 'both' && !matches) return false;
  return (evaluation === 'either' && matches) || holds(expression);
}

/**
 * The tasks of a container, each after all that it waits for. A chain is followed to its end before another starts,
 * so that chains which use the same variables do not disturb each other. Otherwise they go by name.
 */
export function inRunningOrder(document: PackageDocument, parent: Id | undefined): Id[] {
  const children = childrenOf(document, parent);
  const constraints = Object.values(document.constraints);
  const awaited = new Map(children.map((id) => [id, constraints.flatMap(({ from, to }) => (to === id ? from : []))]));
  const order = new Set<Id>();
  const follow = (id: Id): void => {
    if (order.has(id) || !awaited.get(id)?.every((other) => order.has(other))) return;
    order.add(id);
    for (const next of children) if (awaited.get(next)?.includes(id)) follow(next);
  };
  for (const id of children) follow(id);
  return [...order];
}
