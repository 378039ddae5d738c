import { maskSql, sqlite, trimStatement } from '@millrace/shared/connections';
import { UserError } from '../../user-error.ts';

/** SQLite reads `$name(…)` as one token, quotes and all, which would put the mask out of step. */
const tclParameter = /[$@:#][\w$:\u0080-\uffff]*\(/;

/**
 * What libsql adds to reach files, or to run SQL that is put together from pieces. SQLite takes a name in any kind of
 * quotes, even a string's, so these are looked for in the whole text.
 */
const waysOut = /\b(?:readfile|writefile|fsdir|sha3_query|fts3_tokenizer|sqlite_dbpage|writable_schema)\b/i;

export const wayOutIn = (sql: string): string | undefined => waysOut.exec(sql)?.[0];

/** A connection is confined to the allowed folders, so SQL may not name other files. */
export function confined(sql: string): string {
  const code = maskSql(sql, sqlite);
  if (tclParameter.test(code)) throw new UserError('The SQL has a named parameter. Use ? markers instead.');
  if (/(^|;)\s*(attach\b|vacuum\b[^;]*\binto\b)/i.test(code) || /_store_directory/i.test(sql)) {
    throw new UserError(
      'The SQL reaches for another file, with ATTACH, VACUUM INTO or a directory pragma. Give that database a connection of its own.',
    );
  }
  const wayOut = wayOutIn(sql);
  if (wayOut) {
    throw new UserError(
      `The SQL mentions ${wayOut}, with which SQLite can reach other files. Use a file source or destination, or pass the word as a ? parameter if it is only a value.`,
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
