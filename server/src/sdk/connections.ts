import { dirname } from 'node:path';
import { connectionOf } from '@millrace/shared/analysis';
import { connectionKindOf, connectionKinds } from '@millrace/shared/connections';
import { type Connection, connectionSchema, type Id } from '@millrace/shared/document';
import { refuse, type Transaction, withProperty } from '@millrace/shared/editing';
import { fieldsOf, parseSettings } from '@millrace/shared/fields';
import { connectionFrom, savedPath } from '../authoring/connection-from.ts';
import { type Secrets, secretKey, withSecretName } from '../workspace/secrets.ts';
import { checked, requireKnownOptions, requireOneOf, setExpressions, settingNamesOf } from './arguments.ts';
import { named } from './columns.ts';
import type { ConnectionManager, ConnectionOptions, ConnectionTarget } from './contract/connection.ts';
import type { GivenProperties, Properties } from './contract/values.ts';
import type { Draft } from './draft.ts';
import { Reference, stored } from './stored.ts';

const optionNames = [...settingNamesOf(connectionSchema, ['kind', 'shared', 'secretAsOf']), 'expressions'];

export const idOfConnection = (connection: ConnectionManager): string =>
  connection?.id ?? refuse('That is not a connection manager. Get one from addConnection, or by name from connection.');

const foldersOf = ({ file }: Draft) => ({ typedIn: process.cwd(), savedIn: dirname(file) });

function withSettings(draft: Draft, connection: Connection, given: GivenProperties): Connection {
  const schema = connectionKindOf(connection.kind)?.settings;
  const paths = schema ? fieldsOf(schema).filter(({ editor }) => editor === 'path') : [];
  let { settings } = connection;
  for (const [name, value] of Object.entries(given)) {
    const isPath = typeof value === 'string' && value !== '' && paths.some((field) => field.name === name);
    settings = withProperty(schema, settings, name, isPath ? savedPath(value, foldersOf(draft)) : stored(value));
  }
  return { ...connection, settings };
}

function connectionTo(
  draft: Draft,
  name: string,
  target: ConnectionTarget,
): { connection: Connection; secrets: Secrets } {
  if (typeof target === 'string') return connectionFrom(name, target, foldersOf(draft));
  if (target && 'file' in target && typeof target.file === 'string')
    return connectionTo(draft, name, { kind: 'file', settings: { path: target.file } });
  if (!target || !('kind' in target))
    refuse(`${name} needs a connection string, or { file: 'data.csv' }, or { kind, settings }.`);
  requireKnownOptions(target, ['kind', 'settings', 'password']);
  const { kind, settings = {}, password } = target;
  requireOneOf(
    kind,
    connectionKinds.map((each) => each.kind),
    'connection of the kind',
  );
  // Its defaults are stored, so that a later change of default cannot change where it leads.
  const defaults = connectionKindOf(kind)?.settings.parse({}) as Connection['settings'];
  const connection = withSettings(draft, { name, kind, settings: defaults }, settings);
  if (password === undefined) return { connection, secrets: {} };
  const signing = withSecretName(connection);
  return { connection: signing, secrets: { [secretKey(signing)]: password } };
}

function configure(draft: Draft, edit: Transaction, id: Id, options: ConnectionOptions): Connection {
  requireKnownOptions(options, optionNames);
  const { settings = {}, expressions, ...members } = options;
  const before =
    edit.document.connections[id] ??
    refuse("That connection is not the package's own. Change it through openWorkspace.");
  const connection = checked(connectionSchema, { ...withSettings(draft, before, settings), ...members });
  if (connection.retainSameConnection && connectionKindOf(connection.kind)?.family !== 'database')
    refuse(`${connection.name} is not a database, so it has no session to retain.`);
  edit.putConnection(connection, id);
  setExpressions(edit, { connection: id }, expressions);
  return connection;
}

export function addConnection(
  draft: Draft,
  name: string,
  target: ConnectionTarget,
  options: ConnectionOptions,
): ConnectionHandle {
  const { connection, secrets } = connectionTo(draft, name, target);
  const [password] = Object.values(secrets);
  return draft.edit((edit) => {
    const id = edit.putConnection(connection);
    const configured = configure(draft, edit, id, options);
    if (password !== undefined) draft.remember({ [secretKey(configured)]: password });
    return new ConnectionHandle(draft, id);
  });
}

export function connectionNamed(draft: Draft, name: string, owner: string): ConnectionHandle {
  const ids = Object.keys({ ...draft.environment.workspace.connections, ...draft.document.connections });
  const all = ids.map((id) => new ConnectionHandle(draft, id));
  return named(all, name, owner, 'connection');
}

export class ConnectionHandle extends Reference implements ConnectionManager {
  readonly #draft: Draft;

  constructor(draft: Draft, id: Id) {
    super(id);
    this.#draft = draft;
  }

  get name(): string {
    return this.#value.name;
  }

  get kind(): string {
    return this.#value.kind;
  }

  get settings(): Properties {
    const { kind, settings } = this.#value;
    const schema = connectionKindOf(kind)?.settings;
    return schema ? (parseSettings(schema, settings).values as Properties) : settings;
  }

  configure(options: ConnectionOptions): void {
    this.#draft.edit((edit) => configure(this.#draft, edit, this.id, options));
  }

  setPropertyExpression(name: string, expression: string | undefined): void {
    this.configure({ expressions: { [name]: expression } });
  }

  remove(): void {
    if (!this.#draft.document.connections[this.id])
      refuse(`${this.name} is the workspace's. Remove it through openWorkspace.`);
    this.#draft.edit((edit) => edit.removeConnection(this.id));
  }

  get #value(): Connection {
    const { document, environment } = this.#draft;
    return connectionOf(document, environment, this.id) ?? refuse('That connection has been removed.');
  }
}
