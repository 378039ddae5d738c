import type { Column } from '../../../analysis/columns.ts';
import type { Report } from '../../../analysis/diagnostic.ts';
import { type ExternalColumn, type Id, type InputColumn, pairByName, similarName } from '../../../document/index.ts';
import { canCast } from '../../../expressions/index.ts';
import { choose, convert, isNull, literal, not, type Rows, type Scalar } from '../../../plan/index.ts';
import { insertConversion } from '../../../repair/fixes.ts';
import { type Comparison, formatType, unboundedText } from '../../../types/index.ts';
import type { Cell, Option } from '../../worksheet.ts';
import type { Cells } from './cells.ts';
import { checkCommonType, fix } from './checks.ts';
import { inputPart, type View } from './columns.ts';
import { type Context, sharedType, truth, validated } from './planning.ts';
import type { Reference, ReferenceRows } from './reference.ts';
import { configure } from './settings.ts';

/** An input column, and the reference column that one of its properties names. */
export interface Pair {
  readonly selection: InputColumn;
  readonly column: Column;
  readonly referenceName: string;
  readonly external: ExternalColumn | undefined;
  readonly comparison?: Comparison;
}

const referenceOptions = ({ columns }: Reference): Option[] =>
  columns.map(({ name, type }) => ({ value: name, label: name, detail: formatType(type) }));

/** Picks the reference column that a property of an input column names. */
export const partnerCell = (cells: Cells, reference: Reference, pair: Pair, property: string): Cell =>
  cells.choice(
    pair.external?.name ?? '',
    referenceOptions(reference),
    (component, name) => configure(component.input('Input'), pair.column.id, { [property]: name }),
    {
      place: inputPart(pair.column.id),
      placeholder: pair.referenceName ? `${pair.referenceName} (missing)` : 'Choose a column',
    },
  );

/** The name of the reference column that is called much as an input column is, or else no name yet. */
export function likelyPartner(view: View, id: Id, reference: Reference): string {
  const chosen = view.getVirtualInput('Input').columns.filter((column) => column.id === id);
  return [...pairByName(chosen, reference.columns, similarName).values()][0]?.name ?? '';
}

export function checkPartner(report: Report, { column, referenceName, external }: Pair): void {
  if (external) return;
  const cause = referenceName ? `The reference has no column ${referenceName}` : 'No reference column is chosen';
  report.error('reference-column-missing', `${cause} for ${column.name}. Choose one.`, { at: inputPart(column.id) });
}

/** A file only suggests its types, so its column can simply be read as the input column's type. */
export function checkComparable(view: View, report: Report, port: string, pair: Pair): void {
  const { column, external } = pair;
  checkPartner(report, pair);
  if (!external) return;
  const retype = fix(view, `Read ${external.name} as ${formatType(column.type)}`, (component) =>
    component.output(port).setExternalDataTypeProperties(external.id, column.type),
  );
  const converted = insertConversion(view, 'Input', column, external.type, (input, id) => input.rebind(column.id, id));
  const isConvertible = canCast(column.type, external.type) && pair.selection.usage === 'readOnly';
  const fixes = [...(external.typeIsAssumed ? [retype] : []), ...(isConvertible ? [converted] : [])];
  const details = { at: inputPart(column.id), fixes };
  checkCommonType(report, [column, external], 'be compared', details);
}

interface Matched {
  /** Every input row, once and in order, with the columns of the first reference row that has its keys. */
  readonly rows: Rows;
  readonly isFound: Scalar;
}

export function matchFirst(
  context: Context,
  input: Rows,
  reference: ReferenceRows,
  { keys, nullsMatch }: { keys: readonly Pair[]; nullsMatch: boolean },
): Matched {
  const { builder } = context;
  const pairs = keys.map(({ column, external, comparison }) => {
    const [ours, theirs] = [input.column(column.id), reference.column(validated(external))];
    const type = sharedType(ours, theirs);
    return {
      left: { id: builder.scratchId(), value: convert(ours, type) },
      right: { id: builder.scratchId(), value: convert(theirs, type) },
      comparison,
    };
  });
  const marker = { id: builder.scratchId(), value: truth(true) };
  const candidates = reference.rows.project([...pairs.map(({ right }) => right), marker]);
  const rows = input.project(pairs.map(({ left }) => left)).join(candidates, {
    type: 'left',
    keys: pairs.map(({ left, right, comparison }) => ({ left: left.id, right: right.id, comparison })),
    nullsMatch,
    firstMatchOnly: true,
  });
  return { rows, isFound: not(isNull(rows.column(marker.id))) };
}

/** The keys of a row, as an error row shows them: one as it is, and several as `7, NULL`. */
export function keyText(rows: Rows, keys: readonly Pair[]): Scalar {
  const values = keys.map(({ column }) => rows.column(column.id));
  if (values.length === 1) return validated(values[0]);
  const join = (left: Scalar, right: Scalar): Scalar => ({
    op: 'binary',
    operator: '+',
    type: unboundedText,
    left,
    right,
  });
  return values
    .map((value) => choose(isNull(value), literal(unboundedText, 'NULL'), convert(value, unboundedText)))
    .reduce((text, next) => join(join(text, literal(unboundedText, ', ')), next));
}

export const keyNames = (keys: readonly Pair[]): string => keys.map(({ column }) => column.name).join(', ');
