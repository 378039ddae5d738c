import {
  type Assignment,
  and,
  choose,
  compare,
  convert,
  literal,
  type Measure,
  not,
  oneErrorCode,
  or,
  type Rows,
  type Scalar,
} from '../../../plan/index.ts';
import { unboundedText } from '../../../types/index.ts';
import { inputPart, isText, outputPart } from '../common/columns.ts';
import { type Context, failingGuard, isTrue, rule, store, validated, wholeNumber } from '../common/planning.ts';
import { columnsUsedAs, pivotedColumns, repeatSite } from './settings.ts';

const unknownKeyCodes = oneErrorCode(-1071636336);
const repeatedKeyCodes = oneErrorCode(-1071636273);

/** The input, and the columns on which the rows of one set agree. */
function sets(context: Context, adjacentRowsOnly: boolean): [Rows, string[]] {
  const [rows, run] = [context.rows('Input'), context.builder.scratchId()];
  const columns = columnsUsedAs(context, 'setKey').map(({ id }) => id);
  return adjacentRowsOnly ? [rows.window(run, { fn: 'runNumber', columns }), [run]] : [rows, columns];
}

export function planPivot(context: Context, adjacentRowsOnly: boolean): Record<string, Rows> {
  const { builder } = context;
  const key = validated(columnsUsedAs(context, 'pivotKey')[0]);
  const [input, set] = sets(context, adjacentRowsOnly);
  const keyType = isText(key) ? unboundedText : key.type;
  const cells = pivotedColumns(context).map(({ column, keyValue }) => {
    const value = convert(literal(unboundedText, keyValue), keyType);
    return { column, wanted: { id: builder.scratchId(), value, guard: failingGuard(column.name, column.id) } };
  });
  const turn = builder.scratchId();
  const rows = input
    .window(turn, { fn: 'rowNumber', partitionBy: [...set, key.id] })
    .project(cells.map(({ wanted }) => wanted));

  const keyValue = rows.column(key.id);
  const isFor = ({ id }: Assignment): Scalar => isTrue(compare(convert(keyValue, keyType), '==', rows.column(id)));
  const isKnown = cells.map(({ wanted }) => isFor(wanted)).reduce(or);
  const isFirst = compare(rows.column(turn), '==', wholeNumber(1));
  const unknown = context.guard(inputPart(key.id), unknownKeyCodes, key.name);
  const repeated = context.guard(repeatSite, repeatedKeyCodes, key.name);
  const spread = rows.project([
    rule(context, isKnown, unknown, 'No pivoted column has this key value.', keyValue),
    rule(context, or(isFirst, not(isKnown)), repeated, 'An earlier row of the set has the same pivot key.', keyValue),
    ...cells.map(({ column, wanted }) => {
      const value = rows.column(validated(column.sources?.Input));
      return { id: column.id, value: choose(and(isFirst, isFor(wanted)), value, literal(value.type, null)) };
    }),
  ]);

  // At most one row of a set fills a pivoted column, so the maximum is that row's value.
  const pivoted = new Set(cells.map(({ column }) => column.id));
  const measures = context.output('Output').columns.map(({ id, name, sources }): Measure => {
    const column = pivoted.has(id) ? id : validated(sources?.Input);
    return { id, name, column, fn: pivoted.has(id) ? 'maximum' : 'first', type: spread.column(column).type };
  });
  const result = spread.aggregate({ groups: set.map((column) => ({ column })), measures });
  return {
    Output: result.select(measures.map(({ id }) => store(context, outputPart(id), result.column(id)))),
    Errors: context.errorRows([spread]),
  };
}
