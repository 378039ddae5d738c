import type { ConnectionKind } from './connection-kind.ts';

type Syntax = Pick<ConnectionKind, 'sqlLiterals'>;

const isComment = (literal: string): boolean => literal.startsWith('--') || literal.startsWith('/*');

/** The same length as `sql`, with comments turned into spaces, and strings and quoted names into quote marks. */
export const maskSql = (sql: string, { sqlLiterals }: Syntax): string =>
  sqlLiterals
    ? sql.replace(new RegExp(sqlLiterals, 'g'), (literal) => (isComment(literal) ? ' ' : "'").repeat(literal.length))
    : sql;

/** Replaces each `?` marker, given its place from 0. `??` is a plain question mark, for PostgreSQL's operators. */
export function replaceMarkers(sql: string, syntax: Syntax, replacement: (index: number) => string): string {
  const masked = maskSql(sql, syntax);
  let count = 0;
  return sql.replace(/\?\??/g, (marks, at: number) => {
    if (masked[at] !== '?') return marks;
    return marks === '??' ? '?' : replacement(count++);
  });
}

export const countMarkers = (sql: string, syntax: Syntax): number =>
  maskSql(sql, syntax).replaceAll('??', '').split('?').length - 1;

/** Without the semicolons and comments at its end, so that it can stand inside another statement. */
export function trimStatement(sql: string, syntax: Syntax): string {
  const masked = maskSql(sql, syntax);
  return sql.slice(0, masked.replaceAll(';', ' ').trimEnd().length);
}
