import type { Id, PackageDocument } from '@millrace/shared/document';
import type { Link } from '@millrace/shared/runs';

export const linksOf = ({ constraints }: PackageDocument): Link[] =>
  Object.values(constraints).map(({ from, to, outcome, evaluation = 'outcome' }) => ({
    from,
    to,
    needsFailure: outcome === 'failure' && (evaluation === 'outcome' || evaluation === 'both'),
  }));

/** The tasks that come after a task, apart from the failure paths, which will not be taken once it succeeds. */
export function followersOf(links: readonly Link[], id: Id): Set<Id> {
  const reached = new Set([id]);
  for (const each of reached)
    for (const { from, to, needsFailure } of links) if (from === each && !needsFailure) reached.add(to);
  reached.delete(id);
  return reached;
}
