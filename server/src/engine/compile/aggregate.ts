import {
  type Aggregate,
  type Assignment,
  choose,
  columnValue,
  convert,
  failure,
  type Measure,
  oneErrorCode,
  type Relation,
  type Scalar,
} from '@millrace/shared/plan';
import { type DataType, dt, exactRange, familyOf } from '@millrace/shared/types';
import type { Flow } from '../flow.ts';
import { carrierOf, equalityKey, orderingKey } from '../scalars/index.ts';
import { project } from './project.ts';
import { Sheet } from './sheet.ts';
import { Slice, type SqlColumn } from './slice.ts';

/** Adds an aggregate function to the statement, and gives its result. */
type Compute = (sql: string, type: DataType) => Scalar;

const count = dt('DT_I8');
const double = dt('DT_R8');

/** DuckDB's compensated sums give NaN after an infinity, whether that is a value or an overflow. */
function compensated(sqlFunction: 'fsum' | 'favg', { name, type }: SqlColumn, compute: Compute): Scalar {
  const total = `${sqlFunction}(${name})`;
  if (familyOf(type) !== 'float') return compute(total, double);
  const notFinite = `sum(CASE WHEN NOT isfinite(${name}) THEN ${name} END)`;
  const overflows = compute(`coalesce(${notFinite} IS NULL AND NOT isfinite(${total}), false)`, dt('DT_BOOL'));
  const fault = failure(double, 'The sum is out of range for DT_R8.');
  return choose(overflows, fault, compute(`coalesce(${notFinite}, ${total})`, double));
}

function sum(column: SqlColumn, compute: Compute): Scalar {
  if (familyOf(column.type) === 'float') return compensated('fsum', column, compute);
  const wide = dt('DT_NUMERIC', 38, exactRange(column.type).scale);
  return compute(`CAST(sum(${column.name}) AS ${carrierOf(wide)})`, wide);
}

/** The measure, in a type that is wide enough to compute it in. */
function widely(measure: Measure, input: Slice, compute: Compute): Scalar {
  if (measure.fn === 'countAll' || measure.column === undefined) return compute('count(*)', count);
  const column = input.column(measure.column);
  const { name, type } = column;
  switch (measure.fn) {
    case 'count':
      return compute(`count(${name})`, count);
    case 'countDistinct':
      return compute(`count(DISTINCT ${equalityKey(name, type, measure.comparison)})`, count);
    case 'first':
      return compute(`arg_min_null(${name}, ${input.sheet.ordinal})`, type);
    case 'minimum':
    case 'maximum': {
      const end = measure.fn === 'minimum' ? 'min' : 'max';
      const key = orderingKey(name, type, measure.comparison);
      return compute(key === name ? `${end}(${name})` : `arg_${end}(${name}, ${key})`, type);
    }
    case 'sum':
      return sum(column, compute);
    case 'average': {
      if (familyOf(measure.type) === 'float') return compensated('favg', column, compute);
      const divisor = dt('DT_NUMERIC', 19, 0);
      const right = compute(`CAST(NULLIF(count(${name}), 0) AS ${carrierOf(divisor)})`, divisor);
      return { op: 'binary', operator: '/', left: sum(column, compute), right, type: measure.type };
    }
  }
}

export function aggregate(flow: Flow, { component, groups, measures }: Relation & Aggregate, input: Slice): Slice {
  const { ordinal } = input.sheet;
  const outputs = new Map<string, string>();
  const columns = new Map<string, SqlColumn>();
  const add = (id: string | undefined, sql: string, type: DataType): Scalar => {
    const name = flow.names.mint('total');
    outputs.set(name, sql);
    columns.set(id ?? name, { name, type });
    return columnValue({ id: id ?? name, type });
  };

  const keys = groups.map(({ column, comparison }) => {
    const { name, type } = input.column(column);
    const key = equalityKey(name, type, comparison);
    add(column, key === name ? name : `arg_min_null(${name}, ${ordinal})`, type);
    return key;
  });
  const assignments = measures.map((measure): Assignment => {
    const wide = widely(measure, input, (sql, type) => add(undefined, sql, type));
    const style = familyOf(measure.type) === 'float' ? 'cast' : 'exact';
    const column = { name: measure.name, number: 0 };
    return {
      id: measure.id,
      value: convert(wide, measure.type, { style }),
      guard: { onError: 'fail', onTruncation: 'fail', codes: oneErrorCode(0), column },
    };
  });

  const clauses = keys.length === 0 ? 'GROUP BY ()' : `GROUP BY ${keys.join(', ')} ORDER BY min(${ordinal})`;
  const base = flow.names.over(input.select, outputs, clauses);
  const totals = new Slice(new Sheet(flow, { component, activity: 'Aggregating', base }), columns);
  return project(flow, component, totals, assignments).rows;
}
