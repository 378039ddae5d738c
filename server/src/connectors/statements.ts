import { type ConnectionKind, maskSql } from '@millrace/shared/connections';
import { UserError } from '../user-error.ts';

type Syntax = Pick<ConnectionKind, 'sqlLiterals'>;

/** The body of SQLite's trigger or PostgreSQL's BEGIN ATOMIC has semicolons of its own, up to the END after one. */
const withBody = /\s*create\s+(?:(?:temp\w*\s+)?trigger\b[^;]*\bbegin|[^;]*\bbegin\s+atomic)\b[\s\S]*?;\s*end\b[^;]*/;
const statement = new RegExp(`${withBody.source}|[^;]+`, 'gi');

/** For a dialect that ends each statement with a semicolon. `code` is `text` with its literals and comments masked. */
export const statementsOf = (sql: string, syntax: Syntax): { text: string; code: string }[] =>
  [...maskSql(sql, syntax).matchAll(statement)].flatMap(({ 0: code, index }) =>
    code.trim() === '' ? [] : { text: sql.slice(index, index + code.length), code: code.trim() },
  );

export const isCommit = (code: string): boolean => /^(commit|end)\b/i.test(code);

/** The words that may follow BEGIN or COMMIT in its own statement. */
const modes =
  /\b(tran|transaction|work|deferred|immediate|exclusive|isolation|level|serializable|repeatable|read|(un)?committed|write|only|not|deferrable|and|no|chain)\b|,/gi;

/** One word is left for the verb, and SQLite allows another as the transaction's name. */
const runsOn = (code: string): boolean => code.replace(modes, ' ').trim().split(/\s+/).length > 2;

/** For a database that cannot nest transactions: the SQL, without the statements that would begin or commit one. */
export function withoutTransactionControl(sql: string, syntax: Syntax): string {
  const statements = statementsOf(sql, syntax);
  if (statements.some(({ code }) => /^(abort|prepare\s+transaction|rollback(?![\s\S]*\bto\b))\b/i.test(code))) {
    throw new UserError(
      'The SQL would end the transaction that the task is part of. Let the task fail instead, or set its Transaction to Not supported.',
    );
  }
  const control = statements.filter(({ code }) => isCommit(code) || /^(begin|start\s+transaction)\b/i.test(code));
  if (control.some(({ code }) => runsOn(code)))
    throw new UserError('A BEGIN or COMMIT in the SQL runs on into another statement. End it with a semicolon.');
  const kept = statements.filter((each) => !control.includes(each));
  return kept.length === statements.length ? sql : kept.map(({ text }) => text).join(';');
}
