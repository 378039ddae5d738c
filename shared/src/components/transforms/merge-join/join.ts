import type { OutputColumn } from '../../../document/index.ts';
import { type Assignment, choose, convert, isNull, type Join, type Rows } from '../../../plan/index.ts';
import { outputPart } from '../common/columns.ts';
import { keysOf, sortKeyOf } from '../common/keys.ts';
import { type Context, sharedType, store, validated } from '../common/planning.ts';

/** Joins `Left` and `Right`, and puts the result in key order, as merging two sorted inputs would. */
export function joinInputs(context: Context, settings: Pick<Join, 'type' | 'nullsMatch'>): Rows {
  const { builder } = context;
  const [left, right] = [context.rows('Left'), context.rows('Right')];
  const partners = keysOf(context.input('Right'));
  const keys = keysOf(context.input('Left')).map((key, index) => {
    const [ours, theirs] = [left.column(key.column), right.column(validated(partners[index]).column)];
    const type = sharedType(ours, theirs);
    return {
      key,
      Left: { id: builder.scratchId(), value: convert(ours, type) },
      Right: { id: builder.scratchId(), value: convert(theirs, type) },
    };
  });
  const { columns } = context.output('Output');
  const isFrom = ({ sources }: OutputColumn, input: string): boolean => sources?.[input] !== undefined;
  // Each side gets new ids before the join, because two branches of one stream share theirs.
  const side = (rows: Rows, input: 'Left' | 'Right'): Rows =>
    rows.select([
      ...keys.map((pair) => pair[input]),
      ...columns
        .filter((column) => isFrom(column, input))
        .map(({ id, sources }) => ({ id, value: rows.column(validated(sources?.[input])) })),
    ]);
  const joined = side(left, 'Left').join(side(right, 'Right'), {
    ...settings,
    keys: keys.map(({ key, Left, Right }) => ({ left: Left.id, right: Right.id, comparison: key.comparison })),
  });
  const eitherKey = keys.map(({ Left, Right }): Assignment => {
    const ours = joined.column(Left.id);
    return {
      id: Left.id,
      value: settings.type === 'full' ? choose(isNull(ours), joined.column(Right.id), ours) : ours,
    };
  });
  return joined
    .project([...eitherKey, ...columns.map(({ id }) => store(context, outputPart(id), joined.column(id)))])
    .sort(keys.map(({ key, Left }) => sortKeyOf({ ...key, column: Left.id })));
}
