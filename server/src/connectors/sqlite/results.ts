import { maskSql, sqlite, trimStatement } from '@millrace/shared/connections';
import type { Value } from '@millrace/shared/types';
import type { Database } from 'libsql';
import { doubleQuoted as quote, withSourceSql } from '../sql.ts';
import { fetchSql, refuseDamagedDefinitions, textDecoderOf } from './text.ts';
import type { Stored } from './values.ts';

function fetchedFrom(query: string, columnCount: number): string {
  const fetches = Array.from({ length: columnCount }, (_, index) => fetchSql(`c${index}`));
  return withSourceSql(query, columnCount, fetches);
}

/** Divides a list at the commas that lie outside parentheses, quotes and comments. */
function itemsOf(list: string): string[] {
  const items: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of `${maskSql(list, sqlite)},`.matchAll(/[(),]/g)) {
    if (mark !== ',') depth += mark === '(' ? 1 : -1;
    else if (depth === 0) {
      items.push(trimStatement(list.slice(start, index), sqlite));
      start = index + 1;
    }
  }
  return items;
}

/** A statement that writes cannot be a subquery, so each item of its RETURNING list becomes one. */
function fetchedList(list: string, names: readonly string[]): string {
  const items = itemsOf(list);
  const isStar = (item: string): boolean => maskSql(item, sqlite).trim() === '*';
  const starWidth = 1 + (names.length - items.length) / items.filter(isStar).length;
  const expanded = items.flatMap((item) => (isStar(item) ? Array<undefined>(starWidth).fill(undefined) : item));
  return names.map((name, index) => `(${fetchedFrom(`SELECT ${expanded[index] ?? quote.name(name)}`, 1)})`).join(', ');
}

/** The same statement with its text fetched safely. PRAGMA and EXPLAIN have no such form. */
function fetchedSafely(sql: string, names: readonly string[]): string | undefined {
  const code = maskSql(sql, sqlite);
  if (/^\s*(pragma|explain)\b/i.test(code)) return undefined;
  const [head] = /^.*?(?<![\w$\u0080-\uffff])returning(?![\w$\u0080-\uffff])/is.exec(code) ?? [];
  if (!head) return fetchedFrom(trimStatement(sql, sqlite), names.length);
  return `${sql.slice(0, head.length)} ${fetchedList(sql.slice(head.length), names)}`;
}

const quotesDefinitions = /explain|index_|foreign_key_|_check/i;

export interface PreparedStatement {
  /** Of the result's columns. There are none where it gives no result. */
  readonly names: readonly string[];
  /** Runs the statement to its end, and gives the rows that are wanted. */
  run(values: Stored[]): Value[][];
}

/** One statement of any kind, of whose result `wanted` rows are kept. */
export function prepareStatement(database: Database, sql: string, wanted: number): PreparedStatement {
  const written = database.prepare(sql);
  const names = written.columns().map(({ name }) => name);
  const safeSql = names.length > 0 ? fetchedSafely(sql, names) : undefined;
  if (!safeSql && names.length > 0 && quotesDefinitions.test(sql)) refuseDamagedDefinitions(database);
  const fetching = safeSql ? database.prepare(safeSql) : written;
  const decode = safeSql && textDecoderOf(database);
  const textOf = (stored: Stored, index: number): Value => {
    if (stored === null) return null;
    return typeof stored === 'object' && decode ? decode(stored, names[index] ?? '') : String(stored);
  };

  function firstRows(values: Stored[]): Value[][] {
    const kept: Stored[][] = [];
    // A query that is not read to its end keeps its lock on the file.
    for (const row of fetching.raw().safeIntegers().iterate(values))
      if (kept.length < wanted) kept.push(row as Stored[]);
    return kept.map((row) => row.map(textOf));
  }

  return {
    names,
    run(values) {
      if (names.length > 0) return firstRows(values);
      written.run(values);
      return [];
    },
  };
}
