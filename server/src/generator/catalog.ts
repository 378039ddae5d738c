import { existsSync } from 'node:fs';
import { typedTableName } from '@millrace/shared/connections';
import { groupedBy } from '@millrace/shared/document';
import { formatTableName, type TableName } from '@millrace/shared/metadata';
import { openSession, type Session } from '../connectors/index.ts';
import { UserError } from '../user-error.ts';
import type { Endpoint } from './job.ts';

/** Where a table without a schema is, unless the login has been set up otherwise. */
const usualSchemas = ['main', 'public', 'dbo'];

export interface FoundTable {
  /** In the database's spelling, and with a schema only where one was given. */
  readonly table: TableName;
  /** Equal for two names of one table. */
  readonly identity: string;
  readonly exists: boolean;
}

function isMissingFile({ connection, access }: Endpoint): boolean {
  const { path } = connection.settings;
  return typeof path === 'string' && !existsSync(access.resolvePath(connection, path));
}

/** One session for all of a database's tables, and their names. It must be closed. */
export class Catalog {
  readonly #session: Session | undefined;
  readonly #byName: ReadonlyMap<string, TableName[]>;

  private constructor(session: Session | undefined, tables: readonly TableName[]) {
    this.#session = session;
    const qualified = tables.map(({ schema = 'main', name }) => ({ schema, name }));
    this.#byName = groupedBy(qualified, ({ name }) => name.toLowerCase());
  }

  /** With `mayBeNew`, a database file that is not there yet counts as an empty one. */
  static async open(endpoint: Endpoint, { mayBeNew = false } = {}): Promise<Catalog> {
    if (mayBeNew && isMissingFile(endpoint)) return new Catalog(undefined, []);
    const session = await openSession(endpoint.connection, endpoint.access);
    try {
      return new Catalog(session, await session.listTables());
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** Only for a database in which a table has been found. */
  get session(): Session {
    if (!this.#session) throw new Error('The database does not exist yet.');
    return this.#session;
  }

  /** Text is first read as `schema.name`, and failing that as one name with a dot or a space in it. */
  async find(wanted: string | TableName): Promise<FoundTable> {
    const parsed = typeof wanted === 'string' ? typedTableName(wanted) : wanted;
    for (const reading of typeof wanted === 'string' ? [parsed, { name: wanted }] : [parsed]) {
      const listed = this.#match(reading);
      if (!listed) continue;
      const table = reading.schema === undefined ? { name: listed.name } : listed;
      const isPlain = reading.schema !== undefined || usualSchemas.includes(listed.schema ?? '');
      if (isPlain || (await this.#reaches(table))) return { table, identity: JSON.stringify(listed), exists: true };
    }
    const schema = usualSchemas.includes(parsed.schema ?? '') ? undefined : parsed.schema;
    return { table: parsed, identity: JSON.stringify([schema, parsed.name]).toLowerCase(), exists: false };
  }

  async close(): Promise<void> {
    await this.#session?.close();
  }

  /** Only the database knows in which other schemas this login looks. */
  async #reaches(table: TableName): Promise<boolean> {
    return this.session.describe({ kind: 'table', table }).then(
      () => true,
      () => false,
    );
  }

  #match({ schema, name }: TableName): TableName | undefined {
    const named = this.#byName.get(name.toLowerCase()) ?? [];
    const usual = named.filter((table) => usualSchemas.includes(table.schema ?? ''));
    const inSchema = named.filter((table) => table.schema?.toLowerCase() === schema?.toLowerCase());
    const alike = schema === undefined ? (usual.length > 0 ? usual : named) : inSchema;
    const exact = alike.filter((table) => table.name === name && (schema ?? table.schema) === table.schema);
    const [table, ...rivals] = exact.length > 0 ? exact : alike;
    if (!table || rivals.length === 0) return table;
    if (schema === undefined && usual.length === 0) return table;
    const names = [table, ...rivals].map(formatTableName).join(' or ');
    throw new UserError(`${formatTableName({ schema, name })} could mean ${names}. Spell it as the database does.`);
  }
}
