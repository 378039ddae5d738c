import type { Join, Relation } from '@millrace/shared/plan';
import { counted } from '@millrace/shared/wording';
import type { Component, Flow } from '../flow.ts';
import { equalityKey } from '../scalars/index.ts';
import { type Select, selectList } from './layers.ts';
import { Sheet } from './sheet.ts';
import { Slice, type SqlColumn } from './slice.ts';

/** The right side of a join. It has names of its own, because both sides may come from one sheet. */
export interface RightSide {
  readonly select: Select;
  readonly names: ReadonlySet<string>;
}

function joined(flow: Flow, left: Select, type: Join['type'], right: RightSide, on: string): Select {
  return (names) => {
    const read = [...new Set([...names, ...flow.names.within(on)])];
    return `SELECT ${selectList(names)}
      FROM (${left(read.filter((name) => !right.names.has(name)))})
      ${type.toUpperCase()} JOIN (${right.select(read.filter((name) => right.names.has(name)))}) ON ${on}`;
  };
}

/** The same rows, on a sheet that also has the columns of the one right row, if any, that each matches. */
export function widen(flow: Flow, component: Component, left: Slice, right: RightSide, on: string): Slice {
  const { ordinal, origin } = left.sheet;
  const base = joined(flow, left.select, 'left', right, on);
  const source = { component, activity: 'Matching', base, ordinal, origin, widens: left.sheet };
  return new Slice(new Sheet(flow, source), left.columns);
}

interface Renamed extends RightSide {
  readonly columns: ReadonlyMap<string, SqlColumn>;
  readonly ordinal: string;
  readonly origin: string;
  readonly keys: readonly string[];
}

function rename(flow: Flow, slice: Slice, keys: Join['keys']): Renamed {
  const outputs = new Map<string, string>();
  const fresh = (sql: string): string => {
    const name = flow.names.mint('right');
    outputs.set(name, sql);
    return name;
  };
  return {
    columns: new Map([...slice.columns].map(([id, { name, type }]) => [id, { name: fresh(name), type }])),
    ordinal: fresh(slice.sheet.ordinal),
    origin: fresh(slice.sheet.origin),
    keys: keys.map(({ right, comparison }) => {
      const { name, type } = slice.column(right);
      return fresh(equalityKey(name, type, comparison));
    }),
    select: flow.names.over(slice.select, outputs),
    names: new Set(outputs.keys()),
  };
}

const equality = (nullsMatch: boolean): string => (nullsMatch ? 'IS NOT DISTINCT FROM' : '=');

/**
 * Stages the right side, then pays only for what it turns out to hold: repeated keys are removed if there are any,
 * and the macro `matches` is the slower kind of equality only if a key is NULL.
 */
function stageReference(
  flow: Flow,
  { component, nullsMatch }: Relation & Join,
  right: Renamed,
  matches: string,
): Renamed {
  const { workbench, observer } = flow;
  const { ordinal, origin } = right;
  const keys = right.keys.join(', ') || 'NULL';
  const hasNull = right.keys.map((key) => `${key} IS NULL`).join(' OR ') || 'FALSE';
  const sheet = new Sheet(flow, {
    component,
    activity: 'Loading the reference rows',
    base: right.select,
    ordinal,
    origin,
    async fill(table, compute) {
      await compute(`CREATE TABLE ${table} AS`);
      const different = `SELECT count(*) FROM (SELECT DISTINCT ${keys} FROM ${table})`;
      const [[surplus, nulls] = []] = await workbench.query(
        `SELECT count(*) - (${different}), count_if(${hasNull}) FROM ${table}`,
      );
      await workbench.run(`CREATE MACRO ${matches}(a, b) AS a ${equality(nullsMatch && Number(nulls) > 0)} b`);
      if (surplus === '0') return;
      const firsts = `SELECT min(${ordinal}) FROM ${table} GROUP BY row(${keys})`;
      await workbench.run(`DELETE FROM ${table} WHERE ${ordinal} NOT IN (${firsts})`);
      const text = `${counted(Number(surplus), 'row')} of the reference repeated an earlier key. Only the first was used.`;
      observer.message({ severity: 'warning', component, text });
    },
  });
  sheet.select([ordinal, ...right.keys]);
  return { ...right, select: (names) => sheet.select(names) };
}

export function join(flow: Flow, relation: Relation & Join, left: Slice, rightRows: Slice): Slice {
  const { component, type, keys, nullsMatch, firstMatchOnly } = relation;
  const renamed = rename(flow, rightRows, keys);
  const matches = flow.names.mintFunction('matches');
  const right = firstMatchOnly ? stageReference(flow, relation, renamed, matches) : renamed;
  const conditions = keys.map((key, index) => {
    const { name, type } = left.column(key.left);
    const pair = [equalityKey(name, type, key.comparison), right.keys[index]];
    return firstMatchOnly ? `${matches}(${pair.join(', ')})` : `(${pair.join(` ${equality(nullsMatch)} `)})`;
  });
  const on = conditions.join(' AND ') || 'TRUE';

  if (firstMatchOnly && type !== 'full') {
    const rows = widen(flow, component, left, right, on).with(right.columns);
    return type === 'inner' ? rows.filter(`${right.ordinal} IS NOT NULL`) : rows;
  }
  const origin = flow.names.mint('origin');
  const base = flow.names.over(
    joined(flow, left.select, type, right, on),
    new Map([[origin, `COALESCE(${left.sheet.origin}, ${right.origin})`]]),
    `ORDER BY ${left.sheet.ordinal} NULLS LAST, ${right.ordinal}`,
  );
  const sheet = new Sheet(flow, { component, activity: 'Joining', base, origin });
  return new Slice(sheet, [...left.columns, ...right.columns]);
}
