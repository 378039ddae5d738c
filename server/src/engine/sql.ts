import { sep } from 'node:path';
import { UserError } from '../user-error.ts';

/** A name as DuckDB reads it, whatever it holds. */
export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A VARCHAR constant. A statement cannot hold NUL, so that one character is spliced in. */
export function quoteText(text: string): string {
  const pieces = text.split('\0').map((piece) => `'${piece.replaceAll("'", "''")}'`);
  return pieces.length === 1 ? pieces.join('') : `(${pieces.join(' || chr(0) || ')})`;
}

/** A path for a table function, which would otherwise read `*`, `?` and `[` as a pattern. */
export function quotePath(path: string): string {
  const escaped = path.replace(/[*?[]/g, '[$&]');
  // In a pattern, DuckDB takes a backslash for a slash on every system, and would read some other file.
  if (escaped !== path && sep === '/' && path.includes('\\'))
    throw new UserError(`${path} cannot be read, since it has a backslash as well as one of * ? [. Rename it.`);
  return quoteText(escaped);
}
