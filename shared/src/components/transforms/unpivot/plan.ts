import { and, isNull, literal, not, type Rows, type Scalar } from '../../../plan/index.ts';
import { unboundedText } from '../../../types/index.ts';
import { outputPart } from '../common/columns.ts';
import { type Context, store } from '../common/planning.ts';
import { isPivotKey, type Unpivoted, unpivotedColumns } from './settings.ts';

type NullValues = 'skipButKeepRow' | 'skip' | 'keep';

export function planUnpivot(context: Context, nullValues: NullValues): Rows {
  const [input, unpivoted] = [context.rows('Input'), unpivotedColumns(context)];
  const areNull = (feeders: readonly Unpivoted[]): Scalar =>
    feeders.map(({ column }) => isNull(input.column(column.id))).reduce(and);
  const shape = (rows: Rows, keyValue: string | null, feeders: readonly Unpivoted[]): Rows =>
    rows.select(
      context.output('Output').columns.map((column) => {
        const source = column.sources?.Input ?? feeders.find(({ destination }) => destination === column.id)?.column.id;
        const missing = literal(context.outputColumns('Output').byId.get(column.id)?.type ?? unboundedText, null);
        const value = source === undefined ? missing : rows.column(source);
        return store(context, outputPart(column.id), isPivotKey(column) ? literal(unboundedText, keyValue) : value);
      }),
    );
  const branches = [...new Set(unpivoted.map(({ keyValue }) => keyValue))].map((keyValue) => {
    const feeders = unpivoted.filter((each) => each.keyValue === keyValue);
    return shape(nullValues === 'keep' ? input : input.filter(not(areNull(feeders))), keyValue, feeders);
  });
  if (nullValues === 'skipButKeepRow') branches.push(shape(input.filter(areNull(unpivoted)), null, []));
  return context.builder.union(branches, 'interleave');
}
