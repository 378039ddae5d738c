import type { Relation } from '@millrace/shared/plan';

function inputsOf(relation: Relation): readonly Relation[] {
  if ('inputs' in relation) return relation.inputs;
  if ('left' in relation) return [relation.left, relation.right];
  if ('of' in relation) return [relation.of];
  return 'input' in relation && relation.input ? [relation.input] : [];
}

/** These relations, and all that they read. */
export function withAncestors(relations: Iterable<Relation>): Set<Relation> {
  const found = new Set(relations);
  for (const relation of found) for (const input of inputsOf(relation)) found.add(input);
  return found;
}
