import { resolve } from 'node:path';
import { Formulas } from '@millrace/shared/analysis';
import { type Configuration, type Connection, type Id, variablesInScope } from '@millrace/shared/document';
import { parseTableSource } from '@millrace/shared/dtsx';
import { isVariableNamed } from '@millrace/shared/expressions';
import type { TypedValue } from '@millrace/shared/types';
import type { Inspect } from '../connectors/lending.ts';
import type { Secrets } from '../events/secrets.ts';
import { UserError } from '../user-error.ts';
import { valuesForConnection } from '../variables/answers.ts';
import { asText, type Evaluator } from '../variables/evaluator.ts';
import { givenSource } from '../variables/switches.ts';
import { accessFor } from '../workspace/index.ts';
import type { Draft } from './draft.ts';
import { environmentValue, MissingSource } from './environment.ts';
import { entriesOfFile } from './file.ts';
import { entriesOfTable } from './table.ts';

/** The task that calls a package, and the evaluator of the package that it is in. */
export interface Caller {
  readonly evaluator: Evaluator;
  readonly taskId: Id;
}

/** One value of a configuration, with the property path of what it sets. */
export interface Entry {
  readonly path: string;
  /** In place of a value, the qualified name of the caller's Object variable. */
  readonly given: TypedValue | { readonly object: string };
  /** A task of the caller may change it before the call. */
  readonly mayChange?: boolean;
}

export interface Reading {
  readonly draft: Draft;
  readonly settings: Readonly<Record<string, string>>;
  readonly secrets: Secrets;
  readonly caller?: Caller;
  readonly signal?: AbortSignal;
  readonly inspect?: Inspect;
  /** Each table's connection is added before it is opened. */
  readonly tableConnections: Connection[];
  /** Over the draft as it is now. */
  evaluator(): Evaluator;
}

const asEntry = ({ path, value }: { path: string; value: string }): Entry => ({ path, given: asText(value) });

function tableSourceOf(
  { draft }: Reading,
  configuration: Configuration,
  text: string,
): { id: Id; table: string; filter: string } {
  const { indirect, connection: id = '', filter = '' } = configuration;
  const named = parseTableSource(text);
  if (!named && indirect) throw new UserError(`${configuration.source} must hold "connection";"table";"filter";`);
  if (!named) return { id, table: text, filter };
  const all = Object.entries({ ...draft.environment.workspace.connections, ...draft.document.connections });
  const found = all.findLast(([, { name }]) => name === named.connection);
  if (!found) throw new UserError(`The package has no connection named ${named.connection}.`);
  return { ...named, id: found[0] };
}

async function fromTable(reading: Reading, configuration: Configuration, text: string): Promise<Entry[]> {
  const { draft, secrets } = reading;
  const { id, table, filter } = tableSourceOf(reading, configuration, text);
  const evaluator = reading.evaluator();
  const { environment, passwords } = await valuesForConnection(draft.scope, evaluator, id);
  const connection = new Formulas(evaluator.formulas.document, environment).connection(id) as Connection;
  reading.tableConnections.push(connection);
  const access = secrets.guard(accessFor(draft.scope), passwords);
  return (await entriesOfTable({ connection, table, filter }, access, reading)).map(asEntry);
}

async function fromCaller({ evaluator, taskId }: Caller, name: string, path: string): Promise<Entry> {
  const { formulas } = evaluator;
  const declared = [...variablesInScope(formulas.document, taskId)];
  const [object] = declared.find(([qualified, { isObject }]) => isObject && isVariableNamed(qualified, name)) ?? [];
  if (object) return { path, given: { object } };
  const [variable] = formulas.named([name], taskId);
  if (!variable)
    throw new MissingSource(`The calling task sees no variable named ${name}. Add it there, or name another.`);
  if (formulas.isSecret(variable, taskId))
    throw new UserError(`${variable.name} is sensitive. Bind it to a sensitive parameter instead.`);
  const mayChange = formulas.changeInARun(formulas.inputsOf([variable.name], taskId));
  return { path, given: await evaluator.read(variable.name, taskId), mayChange };
}

/** Throws a `MissingSource` if there is nothing to read, and another `UserError` if it cannot be read. */
export async function entriesOf(reading: Reading, configuration: Configuration): Promise<Entry[]> {
  const { draft, settings, caller } = reading;
  const { kind, source, indirect, target = '' } = configuration;
  const { scope } = draft;
  const typed = givenSource(settings, configuration);
  const text = typed ?? (indirect && kind !== 'environment' ? environmentValue(scope, source) : source);
  if (kind === 'table') return fromTable(reading, configuration, text);
  if (kind === 'parent') return caller ? [await fromCaller(caller, text, target)] : [];
  if (kind !== 'file') return [asEntry({ path: target, value: environmentValue(scope, text) })];
  // As with --connection, a path on the command line starts at the current folder.
  const path = typed !== undefined && !scope.allowedFolders ? resolve(typed) : text;
  return entriesOfFile(path, accessFor(scope)).map(asEntry);
}
