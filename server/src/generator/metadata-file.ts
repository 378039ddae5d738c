import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findByName } from '@millrace/shared/connections';
import { packageExtension, type WorkspaceDocument } from '@millrace/shared/document';
import { unboundedText } from '@millrace/shared/types';
import { JSONParser } from '@streamparser/json';
import type { Access } from '../access.ts';
import { connectionFrom } from '../authoring/connection-from.ts';
import { type Session, withSession } from '../connectors/index.ts';
import { decodeUnicode } from '../unicode.ts';
import { UserError } from '../user-error.ts';
import { workspaceRootOf } from '../workspace/document-files.ts';
import { accessFor, environmentFor } from '../workspace/index.ts';
import { secretsFromEnvironment } from '../workspace/secrets.ts';
import { type Entries, entryFields, type Fields, isFields, parseEntries, remarkFields, tidyFields } from './entries.ts';
import type { Endpoint, Job } from './job.ts';

/** The message of `JSON.parse` often has no position, and may quote the file, and with it a password. */
function faultyLine(text: string): number {
  let isFaulty = false;
  const parser = new JSONParser();
  parser.onValue = () => {};
  parser.onError = () => {
    isFaulty = true;
  };
  const lines = text.trimEnd().split('\n');
  for (const [index, line] of lines.entries()) {
    parser.write(`${line}\n`);
    if (isFaulty) return index + 1;
  }
  return lines.length;
}

function readFields(file: string): Fields {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new UserError(`There is no file ${file}.`);
  const text = decodeUnicode(readFileSync(file), file);
  if (text.trim() === '') throw new UserError(`${file} is empty. Give it "source", "destination" and "tables".`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    const slips = 'a comma too many or too few, a comment, a single backslash, or quotes other than "';
    throw new UserError(
      `${file} is not valid JSON on line ${faultyLine(text)}. Look there and just above for ${slips}.`,
    );
  }
  if (!isFields(json)) throw new UserError(`${file} must hold an object with "source", "destination" and "tables".`);
  const fields = tidyFields(json);
  const unknown = Object.keys(fields).find(
    (name) => !['source', 'destination', 'tables', ...remarkFields].includes(name),
  );
  if (unknown)
    throw new UserError(`${file} has the field "${unknown}". It takes "source", "destination" and "tables".`);
  return fields;
}

async function queryRows(session: Session, sql: string): Promise<{ rows: Fields[]; ignored: string[] }> {
  const subject = { kind: 'query' as const, sql, parameterTypes: [] };
  const described = (await session.describe(subject)).columns;
  const isField = (name: string): boolean => entryFields.includes(name.trim().toLowerCase());
  const columns = described.filter(({ name }) => isField(name)).map(({ name }) => ({ name, type: unboundedText }));
  if (!findByName(columns, 'source')) {
    throw new UserError('It has no column named source. Name its columns after the fields, with AS.');
  }
  const rows: Fields[] = [];
  for await (const batch of session.read({ subject, columns, parameters: [] }).batches()) {
    for (const row of batch) rows.push(Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
  }
  return { rows, ignored: described.map(({ name }) => name).filter((name) => !isField(name)) };
}

type Connect = (name: string, text: unknown) => Endpoint;

async function readTables(tables: unknown, connect: Connect): Promise<Entries & { warnings: string[] }> {
  if (Array.isArray(tables)) return { ...parseEntries(tables), warnings: [] };
  const { connection: text, query } = isFields(tables) ? tidyFields(tables) : ({} as Fields);
  if (typeof query !== 'string')
    throw new UserError('"tables" must be a list, or an object with "connection" and "query".');
  const { connection, access } = connect('Metadata', text);
  const { rows, ignored } = await withSession(connection, access, (session) => queryRows(session, query)).catch(
    (error: unknown) => {
      throw error instanceof UserError ? new UserError(`The metadata query failed. ${error.message}`) : error;
    },
  );
  const warnings = ignored.map((name) => `The metadata query's column ${name} is not a field, so it is ignored.`);
  return { ...parseEntries(rows), warnings };
}

function connector(file: string, folder: string, root: string, { connections }: WorkspaceDocument): Connect {
  const shared = Object.entries(connections).map(([id, connection]) => ({ name: connection.name, id, connection }));
  const accessWith = (secrets: Record<string, string>): Access =>
    accessFor({ root, file: join(folder, packageExtension), secrets });
  return (name, text) => {
    if (typeof text !== 'string') {
      throw new UserError(`${file} needs a ${name.toLowerCase()} connection: a string such as "sqlite:shop.db".`);
    }
    const found = findByName(shared, text.trim());
    if (found) {
      return {
        connection: found.connection,
        sharedId: found.id,
        access: accessWith(secretsFromEnvironment([found.connection])),
      };
    }
    try {
      const { connection, secrets } = connectionFrom(name, text, { typedIn: dirname(file), savedIn: folder });
      return { connection, access: accessWith(secrets) };
    } catch (error) {
      throw error instanceof UserError ? new UserError(`${name}: ${error.message}`) : error;
    }
  };
}

/** The job that a metadata file describes, with what is wrong or doubtful in its list of tables. */
export async function readMetadata(
  file: string,
  out: string,
): Promise<{ job: Job; faults: string[]; warnings: string[] }> {
  const fields = readFields(file);
  const folder = resolve(out);
  const root = workspaceRootOf(join(folder, packageExtension));
  const { workspace } = environmentFor({ root });
  const connect = connector(file, folder, root, workspace);
  const [source, destination] = [connect('Source', fields.source), connect('Destination', fields.destination)];
  const { entries, faults, warnings } = await readTables(fields.tables, connect);
  if (entries.length + faults.length === 0) throw new UserError(`${file} lists no active table, so nothing was done.`);
  return { job: { source, destination, entries, folder, workspace }, faults, warnings };
}
