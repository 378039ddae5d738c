import { join } from 'node:path';
import type { GeneratedTable } from '@millrace/shared/api';
import { secretVariable } from '../workspace/secrets.ts';
import { generate } from './generate.ts';
import { readMetadata } from './metadata-file.ts';

export interface FileOptions {
  readonly out: string;
  readonly check?: boolean;
  readonly createTables?: boolean;
  readonly keepStale?: boolean;
}

/** What `millrace generate --json` prints. With any error, nothing has been written. */
export interface Outcome {
  readonly packages: { file: string; state: GeneratedTable['state']; createdTable: boolean }[];
  /** Generated packages that the metadata no longer lists. Unless it only checks, they have been removed. */
  readonly stale: string[];
  readonly errors: string[];
  readonly warnings: string[];
  /** The environment variables from which the packages take their passwords. */
  readonly secrets: string[];
}

export async function generateFromFile(
  file: string,
  { out, check, createTables, keepStale }: FileOptions,
): Promise<Outcome> {
  const { job, faults, warnings } = await readMetadata(file, out);
  const write = !check && faults.length === 0;
  const { tables, stale } = await generate({ ...job, createTables }, { write, keepStale });
  const labelled = (kind: 'faults' | 'warnings'): string[] =>
    tables.flatMap((table) => table[kind].map((message) => `${table.label}: ${message}`));
  const errors = [...faults, ...labelled('faults')];
  const secrets = [job.source, job.destination].flatMap(({ connection: { secret }, sharedId }) =>
    secret === undefined || sharedId ? [] : secretVariable(secret),
  );
  const packages = tables.map(({ file: name = '', state, createSql }) => ({
    file: join(out, name),
    state,
    createdTable: write && createSql !== undefined,
  }));
  const files =
    errors.length === 0 ? { packages, stale: stale.map((name) => join(out, name)) } : { packages: [], stale: [] };
  return { ...files, errors, warnings: [...warnings, ...labelled('warnings')], secrets };
}
