import { maskSql, sqlite, trimStatement } from '@millrace/shared/connections';
import { UserError } from '../../user-error.ts';

/** SQLite reads `$name(…)` as one token, quotes and all, which would put the mask out of step. */
const tclParameter = /[$@:#][\w$:\u0080-\uffff]*\(/;

/** A connection is confined to the allowed folders, so SQL may not name other files. */
export function confined(sql: string): string {
  const code = maskSql(sql, sqlite);
  if (tclParameter.test(code)) throw new UserError('The SQL has a named parameter. Use ? markers instead.');
  if (/(^|;)\s*(attach\b|vacuum\b[^;]*\binto\b)/i.test(code) || /_store_directory/i.test(sql)) {
    throw new UserError(
      'The SQL reaches for another file, with ATTACH, VACUUM INTO or a directory pragma. Give that database a connection of its own.',
    );
  }
  return sql;
}

/** SQLite prepares the first of several statements, and would ignore the others without a word. */
export function singleStatement(sql: string): string {
  const statement = trimStatement(confined(sql), sqlite);
  const code = maskSql(statement, sqlite);
  if (code.trim() === '') throw new UserError('The SQL is empty. Type a statement.');
  if (code.includes(';')) throw new UserError('SQLite runs one statement here. Remove the others.');
  return statement;
}

/** Being a query, it cannot write, so a preview needs no other guard. */
export function singleQuery(sql: string): string {
  const statement = singleStatement(sql);
  if (/^\s*(select|with|values)\b/i.test(maskSql(statement, sqlite))) return statement;
  throw new UserError('A SQLite source is read-only, so its SQL must be a query that starts with SELECT or WITH.');
}
