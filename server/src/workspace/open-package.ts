import { basename, extname, resolve } from 'node:path';
import { type Environment, saysWhere } from '@millrace/shared/analysis';
import { connectionKindOf } from '@millrace/shared/connections';
import { type Connection, type Id, type LoadFault, namesOf, type PackageDocument } from '@millrace/shared/document';
import { parseConnectionString } from '../connectors/index.ts';
import { messageOf, UsageError, UserError } from '../user-error.ts';
import { readPackageFile, workspaceFile, workspaceRootOf } from './document-files.ts';
import { environmentFor, type Scope } from './scope.ts';
import { secretKey, secretsFromEnvironment, withSecretName } from './secrets.ts';

export interface OpenedPackage {
  readonly document: PackageDocument;
  readonly environment: Environment;
  readonly scope: Scope;
}

export class DamagedPackageError extends UserError {
  constructor(
    file: string,
    readonly fault: LoadFault,
  ) {
    super(`${file}: ${fault.message}`);
  }
}

function parseOverride({ name }: Connection, text: string): ReturnType<typeof parseConnectionString> {
  try {
    return parseConnectionString(text);
  } catch (error) {
    throw new UserError(`--connection ${name}: ${messageOf(error)}`);
  }
}

/** A path starts at the current folder. A password comes from the string or the environment, never from the store. */
function redirect(original: Connection, text: string): { connection: Connection; password?: string; notes?: string[] } {
  const kept = Object.entries(original.propertyExpressions ?? {}).filter(([property]) => !saysWhere(property));
  const connection = { ...original, propertyExpressions: kept.length > 0 ? Object.fromEntries(kept) : undefined };
  const family = connectionKindOf(connection.kind)?.family;
  if (family === 'file' || family === 'cache') {
    return { connection: { ...connection, settings: { ...connection.settings, path: resolve(text) } } };
  }
  const { kind, settings, secret: password, notes } = parseOverride(connection, text);
  const located = typeof settings.path === 'string' ? { ...settings, path: resolve(settings.path) } : settings;
  const redirected = { ...connection, kind, settings: located };
  if (password !== undefined) return { connection: withSecretName(redirected), password, notes };
  const isInEnvironment = Object.keys(secretsFromEnvironment([redirected])).length > 0;
  return { connection: isInEnvironment ? redirected : { ...redirected, secret: undefined }, notes };
}

export const scopeOfFile = (file: string): Scope => ({ root: workspaceRootOf(file), file: resolve(file) });

/** Opens a .mill.json within its workspace. */
export function openSavedPackage(file: string): OpenedPackage {
  const read = readPackageFile(file);
  if ('fault' in read && (extname(file) !== '.json' || basename(file) === workspaceFile))
    throw new UserError(`${file} is not a package. Name a .mill.json or .dtsx file.`);
  if ('fault' in read) throw new DamagedPackageError(file, read.fault);
  const scope = scopeOfFile(file);
  return { document: read.document, environment: environmentFor(scope), scope };
}

export type Overrides = Readonly<Record<string, string>>;

/** `warnings` says what in the overrides has no effect. */
export type Overridden = OpenedPackage & { readonly warnings: readonly string[] };

/** `overrides` gives connection strings or file paths by connection name. */
export function withOverrides({ document, environment, scope }: OpenedPackage, overrides: Overrides): Overridden {
  const own: Record<Id, Connection> = { ...document.connections };
  const shared: Record<Id, Connection> = { ...environment.workspace.connections };
  const all = (): Connection[] => [...Object.values(own), ...Object.values(shared)];

  const givenPasswords: Record<string, string> = {};
  const warnings: string[] = [];
  const redirected: string[] = [];
  for (const [name, text] of Object.entries(overrides)) {
    const home = Object.values(own).some((connection) => connection.name === name) ? own : shared;
    const found = Object.entries(home).find(([, connection]) => connection.name === name);
    if (!found) {
      const names = namesOf(all()).join(', ');
      throw new UsageError(`There is no connection named ${name}. The package has ${names || 'none'}.`);
    }
    const [id, original] = found;
    const { connection, password, notes = [] } = redirect(original, text);
    warnings.push(...notes.map((note) => `--connection ${name}: ${note}`));
    home[id] = connection;
    redirected.push(`${home === own ? scope.file : ''}#${id}`);
    if (password !== undefined) givenPasswords[secretKey(connection)] = password;
  }
  return {
    document: { ...document, connections: own },
    environment: { ...environment, workspace: { ...environment.workspace, connections: shared } },
    scope: { ...scope, redirected, secrets: { ...scope.secrets, ...secretsFromEnvironment(all()), ...givenPasswords } },
    warnings,
  };
}
