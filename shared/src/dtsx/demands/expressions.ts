import { errorColumnIds } from '../../analysis/index.ts';
import { columnAt } from '../../components/transforms/common/columns.ts';
import { graphOf, type Id, partsOf } from '../../document/index.ts';
import { errorColumnKinds } from '../../plan/index.ts';
import { type DataType, dt, familyOf, formatType, isUnboundedText } from '../../types/index.ts';
import { listOf } from '../../wording/index.ts';
import { longestText } from '../data-types.ts';
import type { Preparation } from './preparation.ts';

const widestString = dt('DT_WSTR', longestText);

/** `DT_STR,5,1252` */
const typeInCast = (type: DataType): string =>
  formatType(isUnboundedText(type) ? widestString : type)
    .replace('(', ',')
    .replace(')', '');

/** A Derived Column of Millrace casts a result into its column's type. SSIS wants that cast written out. */
export function spellOutCasts(work: Preparation, id: Id): void {
  const view = work.viewOf(id);
  if (view?.component.kind !== 'derivedColumn' || work.areImported(id)) return;
  for (const { settings, side, port, column } of partsOf(view.component)) {
    if (settings.expression === undefined || column === undefined) continue;
    const [checked, type] = [view.check(settings.expression), columnAt(view, { side, port, column })?.type];
    if (!type || !('scalar' in checked)) continue;
    const result = checked.scalar.type;
    if (familyOf(result) === familyOf(type) && result.codePage === type.codePage) continue;
    work.edit
      .component(id)
      .port(side, port)
      .setExpression(`(${typeInCast(type)})(${settings.expression})`, column);
  }
}

/** SSIS gives an error row only ErrorCode and ErrorColumn. Those that use the others get NULLs in their place. */
export function standInForErrorColumns(work: Preparation, id: Id): void {
  const { name, outputs } = work.edit.component(id).value;
  const graph = graphOf(work.flow);
  const path = graph.pathAt('output', {
    component: id,
    port: outputs.find(({ isErrorOut }) => isErrorOut)?.name ?? '',
  });
  if (!path) return;
  const inputs = graph.downstreamFrom(path.to.component).flatMap((each) => work.edit.component(each).inputs);
  const used = errorColumnKinds
    .filter(({ key }) => key !== 'code' && key !== 'column')
    .map((kind) => ({ name: kind.name, id: errorColumnIds(id)[kind.key] }))
    .filter((column) => inputs.some((input) => input.selected(column.id)));
  if (used.length === 0) return;
  const derived = work.insert('derivedColumn', `Error details of ${name}`, path.id);
  derived.setComponentProperty('excessDecimals', 'cut');
  for (const column of used) {
    const expression = `NULL(${typeInCast(widestString)})`;
    const standIn = derived.output('Output').addColumn({ name: column.name, expression });
    for (const input of inputs) if (input.selected(column.id)) input.rebind(column.id, standIn);
  }
  work.notes.push(
    `SSIS has no ${listOf(used.map((column) => column.name))} for the error rows of ${name}, so they are NULL.`,
  );
}
