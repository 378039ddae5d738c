/** SQLite stores whatever bytes it is given as text, and libsql ends the process when it meets any that are not UTF-8. */
import type { Database } from 'libsql';
import { UserError } from '../../user-error.ts';

/** Fetches a column safely: all text but plain ASCII as bytes, for `textDecoderOf`, and a blob as hex. */
export function fetchSql(column: string): string {
  const isPlain = `length(${column}) = octet_length(${column}) AND ${column} NOT GLOB '*[^ -~]*'`;
  const text = `iif(${isPlain}, ${column}, CAST(${column} AS BLOB))`;
  return `CASE typeof(${column}) WHEN 'text' THEN ${text} WHEN 'blob' THEN hex(${column}) ELSE ${column} END`;
}

function encodingOf(database: Database): string {
  const [{ encoding }] = database.prepare('PRAGMA encoding').all() as [{ encoding: string }];
  return encoding;
}

export type Decode = (bytes: Uint8Array, column: string) => string;

export function textDecoderOf(database: Database): Decode {
  const encoding = encodingOf(database);
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  return (bytes, column) => {
    try {
      return decoder.decode(bytes);
    } catch {
      throw new UserError(`The column ${column} holds text that is not ${encoding}. Mend it, or read hex(${column}).`);
    }
  };
}

/** Names cannot be fetched as bytes, so they are checked first. A comment in a definition may hold anything. */
export function refuseUnreadableNames(database: Database): void {
  const encoding = encodingOf(database);
  const decoded = (bytes: Uint8Array | null): string => new TextDecoder(encoding).decode(bytes ?? undefined);
  const isDamaged = (bytes: Uint8Array | null): boolean => decoded(bytes).includes('\uFFFD');
  const definitions = database.prepare(
    "SELECT rowid, CAST(name AS BLOB), CAST(sql AS BLOB) FROM sqlite_schema WHERE type IN ('table', 'view')",
  );
  for (const [id, name, sql] of definitions.raw().all() as [number, Uint8Array, Uint8Array][]) {
    if (!isDamaged(sql)) continue;
    const words = database.prepare(`SELECT CAST(group_concat(c.name || c.type || ifnull(c.dflt_value, '')) AS BLOB)
      FROM sqlite_schema AS s, pragma_table_xinfo(s.name) AS c WHERE s.rowid = ?`);
    if ([name, ...(words.raw().all([id]).flat() as Uint8Array[])].some(isDamaged))
      throw new UserError(`a name or default in ${decoded(name)} is not ${encoding}. Create that table or view again`);
  }
}

/** A pragma's rows cannot be fetched as bytes, and some quote a part of a definition, such as an index's name. */
export function refuseDamagedDefinitions(database: Database): void {
  const encoding = encodingOf(database);
  const decoder = new TextDecoder(encoding);
  const sql = 'SELECT CAST(name AS BLOB), CAST(sql AS BLOB) FROM sqlite_schema WHERE sql IS NOT NULL';
  for (const [name, definition] of database.prepare(sql).raw().all() as [Uint8Array, Uint8Array][]) {
    if (!decoder.decode(definition).includes('\uFFFD')) continue;
    throw new UserError(
      `The definition of ${decoder.decode(name)} is not ${encoding}, so this result cannot be read. Query the pragma as a table, as in SELECT * FROM pragma_index_list('t').`,
    );
  }
}

/** The definitions of all virtual tables, with U+FFFD for what cannot be read. */
export function virtualTableSql(database: Database): string {
  const sql = "SELECT CAST(sql AS BLOB) FROM sqlite_schema WHERE sql LIKE 'create%virtual%table%using%'";
  const decoder = new TextDecoder(encodingOf(database));
  return (database.prepare(sql).raw().all() as [Uint8Array][]).map(([bytes]) => decoder.decode(bytes)).join();
}
