import { parseTableName } from '@millrace/shared/connections';
import type { Connection } from '@millrace/shared/document';
import type { TableName } from '@millrace/shared/metadata';
import type { Access } from '../access.ts';
import { type Session, withSession } from '../connectors/index.ts';
import type { Inspect } from '../connectors/lending.ts';
import { longestWait } from '../metadata/index.ts';
import { UserError } from '../user-error.ts';
import { MissingSource } from './environment.ts';

const columnNames = ['ConfigurationFilter', 'PackagePath', 'ConfiguredValue'];

/** As SQL Server usually compares text. */
const isSame = (a: string | null | undefined, b: string | undefined): boolean =>
  a?.trimEnd().toLowerCase() === b?.trimEnd().toLowerCase();

/** On another database, `dbo` stands for the default schema unless it has one of that name. */
async function tableFor(session: Session, { kind }: Connection, wanted: TableName): Promise<TableName | undefined> {
  const named = (await session.listTables())
    .filter(({ name }) => isSame(name, wanted.name))
    .sort((a, b) => Number(b.name === wanted.name) - Number(a.name === wanted.name));
  const inSchema = wanted.schema && named.find(({ schema }) => isSame(schema, wanted.schema));
  if (inSchema) return { schema: inSchema.schema, name: inSchema.name };
  const isDefault = wanted.schema === undefined || (kind !== 'sqlserver' && isSame(wanted.schema, 'dbo'));
  return isDefault && named[0] ? { name: named[0].name } : undefined;
}

interface TableSource {
  readonly connection: Connection;
  readonly table: string;
  readonly filter: string;
}

async function rowsOf(
  session: Session,
  { connection, table: text, filter }: TableSource,
): Promise<Map<string, string>> {
  const wanted = parseTableName(text);
  if (!wanted) throw new UserError(`${text} is not a table's name. Write it as table or schema.table.`);
  const table = await tableFor(session, connection, wanted);
  if (!table) throw new MissingSource(`${connection.name} has no table ${text}. Create it, or name another.`);
  const subject = { kind: 'table', table } as const;
  const described = await session.describe(subject, longestWait);
  const columns = columnNames.map((name) => {
    const column = described.columns.find((each) => isSame(each.name, name));
    if (!column) throw new UserError(`${text} has no column ${name}. It needs ${columnNames.join(', ')}.`);
    return column;
  });
  const values = new Map<string, string>();
  for await (const rows of session.read({ subject, parameters: [], columns, timeout: longestWait }).batches()) {
    for (const [, given, value] of rows.filter(([own]) => isSame(own, filter))) {
      const path = given?.trim() ?? '';
      if (values.has(path) && values.get(path) !== (value ?? ''))
        throw new UserError(`${text} has two values for ${path} under the filter "${filter}". Delete one.`);
      values.set(path, value ?? '');
    }
  }
  if (values.size === 0)
    throw new MissingSource(`${text} has no rows for the filter "${filter}". Add them, or mend the filter.`);
  return values;
}

/** Rows have no order, so connection strings come first, and the other properties refine them. */
export async function entriesOfTable(
  source: TableSource,
  access: Access,
  { signal, inspect }: { readonly signal?: AbortSignal; readonly inspect?: Inspect },
): Promise<{ path: string; value: string }[]> {
  const read = (session: Session): Promise<Map<string, string>> => rowsOf(session, source);
  const values = await (inspect?.(source.connection, access, read) ??
    withSession(source.connection, access, read, { signal }));
  const rank = (path: string): number => Number(!/ConnectionString\]?$/i.test(path));
  return [...values].map(([path, value]) => ({ path, value })).sort((a, b) => rank(a.path) - rank(b.path));
}
