import type { ComponentView } from '../../analysis/index.ts';
import { keysOf, sortKeyOf } from '../../components/transforms/common/keys.ts';
import { columnsUsedAs } from '../../components/transforms/pivot/settings.ts';
import type { SortKey } from '../../types/index.ts';

type Rule = (view: ComponentView, input: string) => SortKey[];

/** The left input holds the direction and the comparison of both. */
const joinOrder: Rule = (view, input) => {
  const own = keysOf(view.input(input));
  return keysOf(view.input('Left')).map((key, index) => sortKeyOf({ ...key, column: own[index]?.column ?? '' }));
};

const mergeOrder: Rule = (view, input) => {
  const { columns } = view.output('Output');
  return keysOf(view.output('Output')).flatMap((key) => {
    const column = columns.find(({ id }) => id === key.column)?.sources?.[input];
    return column === undefined ? [] : [sortKeyOf({ ...key, column })];
  });
};

const pivotOrder: Rule = (view) =>
  view.properties.adjacentRowsOnly
    ? []
    : columnsUsedAs(view, 'setKey').map(({ id }) => sortKeyOf({ column: id, descending: false }));

const rules: Readonly<Record<string, Rule>> = { mergeJoin: joinOrder, merge: mergeOrder, pivot: pivotOrder };

/** The order in which SSIS needs an input's rows, unless they already arrive in it. */
export function missingOrderAt(view: ComponentView, input: string): SortKey[] {
  const needed = rules[view.component.kind]?.(view, input) ?? [];
  const arriving = view.getVirtualInput(input).sortKeys.slice(0, needed.length).map(sortKeyOf);
  return JSON.stringify(arriving) === JSON.stringify(needed) ? [] : needed;
}
