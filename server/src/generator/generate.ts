import { setImmediate } from 'node:timers/promises';
import type { GeneratedTable, TableEntry } from '@millrace/shared/api';
import { sqlite } from '@millrace/shared/connections';
import { Refusal } from '@millrace/shared/editing';
import { formatTableName } from '@millrace/shared/metadata';
import { type Session, withSession } from '../connectors/index.ts';
import { ConnectionError, messageOf, UserError } from '../user-error.ts';
import { Catalog } from './catalog.ts';
import { type Catalogs, designLoad } from './design-load.ts';
import type { Endpoint, Job } from './job.ts';
import { fileNameOf, OutputFolder } from './output-folder.ts';

interface GenerateOptions {
  /** Otherwise it only says what it would do. */
  readonly write: boolean;
  /** Leaves generated packages alone that the job does not list. */
  readonly keepStale?: boolean;
  readonly signal?: AbortSignal;
}

interface Generation {
  /** One for each of the job's entries, in order. */
  readonly tables: GeneratedTable[];
  /** Generated packages that the job no longer lists. */
  readonly stale: string[];
}

const nameOf = (table: TableEntry['source']): string =>
  typeof table === 'string' ? table.trim() : formatTableName(table);

const labelOf = ({ source, destination }: TableEntry): string =>
  [...new Set([nameOf(source), nameOf(destination ?? source)])].join(' → ');

async function withCatalog<Result>(
  endpoint: Endpoint,
  mayBeNew: boolean,
  use: (catalog: Catalog) => Promise<Result>,
): Promise<Result> {
  const catalog = await Catalog.open(endpoint, { mayBeNew }).catch((error: unknown) => {
    throw error instanceof UserError ? new ConnectionError(`${endpoint.connection.name}: ${error.message}`) : error;
  });
  try {
    return await use(catalog);
  } finally {
    await catalog.close();
  }
}

async function designAll(
  job: Job,
  catalogs: Catalogs,
  folder: OutputFolder,
  { write, signal }: GenerateOptions,
): Promise<GeneratedTable[]> {
  const tables: GeneratedTable[] = [];
  /** From a table, or a file as a careless file system sees it, to the entry that has it. */
  const owners = new Map<string, string>();
  for (const entry of job.entries) {
    // SQLite answers at once, so without a turn its statements would pile up and the designer's server would stall.
    await setImmediate(undefined, { signal });
    const result: GeneratedTable = { label: labelOf(entry), faults: [], warnings: [] };
    tables.push(result);
    try {
      const from = await catalogs.source.find(entry.source);
      const namesake = job.destination.connection.kind === sqlite.kind ? { name: from.table.name } : from.table;
      const to = await catalogs.destination.find(entry.destination ?? namesake);
      const file = fileNameOf(to.table);
      result.file = file;
      const claims = [to.identity, file.normalize().toLowerCase()];
      const rival = claims.map((claim) => owners.get(claim)).find((owner) => owner !== undefined);
      if (rival === undefined) for (const claim of claims) owners.set(claim, result.label);
      else result.faults.push(`${file} would also be the package of ${rival}. Give each its own destination.`);

      const text = await designLoad(job, catalogs, entry, { from, to, file }, result);
      if (text === undefined) continue;
      result.state = folder.compare(file, text);
      if (write && result.state !== 'current') folder.stage(file, text);
    } catch (error) {
      const concernsOneTable =
        error instanceof Refusal || (error instanceof UserError && !(error instanceof ConnectionError));
      if (!concernsOneTable) throw error;
      result.faults.push(error.message);
    }
  }
  return tables;
}

async function createTables(
  { destination: { connection, access } }: Job,
  tables: readonly GeneratedTable[],
): Promise<void> {
  const create = async (session: Session): Promise<void> => {
    await session.begin();
    for (const { label, createSql } of tables) {
      if (createSql === undefined) continue;
      await session.execute(createSql).catch((error: unknown) => {
        throw new UserError(`${label}: The table could not be created, so none was. ${messageOf(error)}`);
      });
    }
    await session.commit();
  };
  await withSession(connection, access, create, { create: true });
}

/** If any table has a fault, no package is written and no table is created. */
export async function generate(job: Job, options: GenerateOptions): Promise<Generation> {
  const folder = new OutputFolder(job.folder);
  try {
    const tables = await withCatalog(job.source, false, (source) =>
      withCatalog(job.destination, Boolean(job.createTables), (destination) =>
        designAll(job, { source, destination }, folder, options),
      ),
    );
    const stale = options.keepStale ? [] : folder.staleFiles(new Set(tables.map(({ file }) => file)));
    if (!options.write || tables.some(({ faults }) => faults.length > 0)) return { tables, stale };
    if (tables.every(({ createSql }) => createSql === undefined)) {
      folder.commit(stale);
      return { tables, stale };
    }
    // Only the database can say what the new tables' columns have become, so all is designed again.
    await createTables(job, tables);
    const again = await generate({ ...job, createTables: false }, options);
    return {
      ...again,
      tables: again.tables.map((table, index) => ({ ...table, createSql: tables[index]?.createSql })),
    };
  } finally {
    folder.close();
  }
}
