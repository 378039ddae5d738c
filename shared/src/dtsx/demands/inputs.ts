import type { ComponentView } from '../../analysis/index.ts';
import { addCopy, copyOf, unusedName } from '../../components/transforms/common/columns.ts';
import { setKey } from '../../components/transforms/common/keys.ts';
import type { Id } from '../../document/index.ts';
import { listOf } from '../../wording/index.ts';
import { conversionsAt } from './conversions.ts';
import { missingOrderAt } from './orders.ts';
import type { Preparation } from './preparation.ts';

const portName = ({ component }: ComponentView, input: string): string =>
  component.inputs.length > 1 ? `${input} of ${component.name}` : component.name;

export function insertConversion(work: Preparation, id: Id, input: string): void {
  const [view, path] = [work.viewOf(id), work.pathInto(id, input)];
  if (!view || !path) return;
  const conversions = conversionsAt(view, input).filter(({ column }) => !work.areImported(id, column.componentId));
  if (conversions.length === 0) return;
  const converter = work.insert('dataConversion', `Convert for ${portName(view, input)}`, path.id);
  converter.setComponentProperty('excessDecimals', 'cut');
  for (const { column, type, use } of conversions) {
    const name = unusedName(converter, `Copy of ${column.name}`);
    use(
      work.edit.component(id),
      addCopy(converter.output('Output'), converter.input('Input'), column.id, { name, type }),
    );
  }
  const names = listOf([...new Set(conversions.map(({ column }) => column.name))]);
  work.notes.push(
    `Added ${converter.name}, as SSIS would not take ${names} there. A value that does not convert fails the run.`,
  );
}

export function insertSort(work: Preparation, id: Id, input: string): void {
  const [view, path] = [work.viewOf(id), work.pathInto(id, input)];
  if (!view || !path || work.areImported(id, path.from.component)) return;
  const keys = missingOrderAt(view, input);
  if (keys.length === 0) return;
  const used = view.input(input).columns.map(({ lineageId }) => lineageId);
  const sort = work.insert('sort', `Sort for ${portName(view, input)}`, path.id);
  for (const [index, key] of keys.entries()) setKey(sort.input('Input'), index + 1, key);

  // The new path has bound columns again by name, which goes wrong where two share one.
  const port = work.edit.component(id).input(input);
  for (const [index, original] of used.entries()) {
    const [bound, sorted] = [port.value.columns[index], copyOf(sort.output('Output').value, 'Input', original)];
    if (bound && sorted && bound.lineageId !== sorted.id) port.rebind(bound.lineageId, sorted.id);
  }
  // SSIS sorts no BLOB, and so is given only what is needed. A Pivot's error rows keep all their columns.
  const needsAll = view.component.outputs.some(
    ({ name, synchronousWith }) => synchronousWith && view.isAttached('output', name),
  );
  const surplus = sort.input('Input').value.columns.filter(({ lineageId }) => !needsAll && !used.includes(lineageId));
  for (const { lineageId } of surplus) sort.input('Input').setUsageType(lineageId, 'ignored');
  if (view.component.kind === 'pivot') work.edit.component(id).setComponentProperty('adjacentRowsOnly', true);
  work.notes.push(`Added ${sort.name}, as SSIS needs sorted rows there.`);
}
