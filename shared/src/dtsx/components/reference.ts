import { bracketTableName, parseTableName } from '../../connections/index.ts';
import type { TableName } from '../../metadata/index.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';
import { type Query, usesVariables } from './database.ts';

// Lookup and Slowly Changing Dimension always keep a query, also for a table that was picked from a list.

export interface Reference extends Query {
  readonly reference: string;
}

/** Where the database finds the row, it compares the keys. This is how SQL Server usually does. */
export const asInSql = { ignoreCase: true, ignoreTrailingSpaces: true };

export const bracket = (name: string): string => bracketTableName({ name });

const bracketedName = String.raw`\[(?:[^\]]|\]\])+\]`;
const wholeTable = new RegExp(
  String.raw`^select\s+(?:\*|${bracketedName}(?:,\s*${bracketedName})*)\s+from\s+((?:${bracketedName}\.)?${bracketedName})$`,
  'i',
);

/** The table of a query as Visual Studio writes it for one. */
export function tableIn(sql: string): TableName | undefined {
  const name = wholeTable.exec(sql.trim())?.[1];
  return name === undefined ? undefined : parseTableName(name);
}

export function refuseReference(writer: ComponentWriter<Reference>, allowed: readonly string[]): void {
  if (!allowed.includes(writer.properties.reference))
    writer.refuse('compares with a file, which SSIS cannot. Load the file into a table or a cache first.');
  else if (usesVariables(writer.properties))
    writer.refuse('takes variables for its query, which SSIS cannot. Build the query with a property expression.');
}
