import { typedName } from '../../../analysis/checks/mappings.ts';
import type { Fix, Place, Report } from '../../../analysis/diagnostic.ts';
import type { OutputColumn } from '../../../document/index.ts';
import type { InputEditor } from '../../../editing/index.ts';
import { canCast } from '../../../expressions/index.ts';
import { commonType, type DataType, fit } from '../../../types/index.ts';
import { type Change, command } from './cells.ts';
import { outputPart, passAllOn, type View } from './columns.ts';

interface Typed {
  readonly name: string;
  readonly type: DataType;
  readonly isUnresolved?: boolean;
}

export const fix = (view: View, title: string, change: Change): Fix => ({ title, apply: command(view, change) });

/** Until its columns arrive, nothing more can be asked of a component's user. */
export const columnsHaveArrived = (view: View): boolean =>
  view.component.inputs.every(({ name }) => view.getVirtualInput(name).isComplete);

/** `take` is what the component does with the columns of an input that has just been attached. */
export function checkHasColumns(view: View, report: Report, take: Change<[InputEditor]> = passAllOn): void {
  if (view.output('Output').columns.length > 0) return;
  const passAll = fix(view, 'Pass every column on', (component) => {
    for (const input of component.inputs) take(component, input);
  });
  report.error('no-columns', `${view.component.name} passes no columns on. Choose those that you need.`, {
    at: { side: 'output', port: 'Output' },
    status: 'VS_NEEDSNEWMETADATA',
    fixes: [passAll],
  });
}

export function reportUnfilled(view: View, report: Report, { id, name }: OutputColumn, port = 'Output'): void {
  report.error('no-source', `Nothing fills ${name}. Choose an input column for it, or remove it.`, {
    at: outputPart(id, port),
    fixes: [fix(view, `Remove ${name}`, (component) => component.output(port).removeColumn(id))],
  });
}

/** A cast may drop what its user expects it to, such as a time of day. Any other conversion keeps every value whole. */
export function checkConversion(report: Report, from: Typed, to: Typed, at: Place, { isCast = false } = {}): void {
  if (from.isUnresolved || to.isUnresolved) return;
  const { level, phrase } = fit(from.type, to.type);
  if (isCast ? canCast(from.type, to.type) : level !== 'incompatible') return;
  const cause = `${typedName(from)} ${isCast ? 'cannot be converted to' : phrase} ${typedName(to)}.`;
  report.error('type-incompatible', `${cause} Choose another type, or convert the value first.`, { at });
}

/** Every column of an output has a source, which can take the column's declared type. */
export function checkSources(
  view: View,
  report: Report,
  columns: readonly OutputColumn[],
  { isCast = false } = {},
): void {
  for (const column of columns) {
    const { id, name, type, sources = {} } = column;
    if (Object.keys(sources).length === 0) reportUnfilled(view, report, column);
    if (!type) continue;
    for (const source of view.sourcesOf(column))
      checkConversion(report, source, { name, type }, outputPart(id), { isCast });
  }
}

/** Columns that are compared, or that share a column, need a type that holds the values of all. */
export function checkCommonType(
  report: Report,
  [first, ...rest]: readonly Typed[],
  what: string,
  details: { at: Place; fixes?: Fix[] },
): void {
  if (!first || [first, ...rest].some(({ isUnresolved }) => isUnresolved)) return;
  let common: DataType | undefined = first.type;
  for (const next of rest) {
    common = commonType(common, next.type);
    if (common) continue;
    const cause = `${typedName(first)} and ${typedName(next)} cannot ${what}, as no type holds the values of both.`;
    report.error('no-common-type', `${cause} Convert one of them first.`, details);
    return;
  }
}
