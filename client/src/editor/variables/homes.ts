import type { Id, PackageDocument, Parameter, Variable, WorkspaceDocument } from '@millrace/shared/document';
import type { Command } from '@millrace/shared/editing';
import { edit, saveWorkspace, tryEdit } from '../../state/index.ts';

/** A variable or a parameter, with the settings of both. */
export type Declared = Variable & Parameter;

/** Where variables or parameters of one kind are kept. */
export interface Home {
  readonly namespace: string;
  readonly title: string;
  readonly help: string;
  readonly isShared?: boolean;
  read(document: PackageDocument, workspace: WorkspaceDocument): Record<Id, Declared>;
  /** Throws the reason for a refusal, or gives false if the user has been told it. */
  put(id: Id, declared: Declared): boolean | Promise<boolean>;
  remove(id: Id): void;
}

export interface VariableEntry {
  readonly id: Id;
  readonly variable: Declared;
  readonly home: Home;
}

function attempt(command: Command<unknown>): true {
  const outcome = tryEdit(command);
  if ('refusal' in outcome) throw new Error(outcome.refusal);
  return true;
}

export const variableHome: Home = {
  namespace: 'User',
  title: 'Variable',
  help: 'Tasks and components can set it during a run.',
  read: ({ variables }) => variables,
  put: (id, variable) => attempt((transaction) => transaction.putVariable(variable, id)),
  remove: (id) => void edit((transaction) => transaction.removeVariable(id)),
};

export const homes: readonly Home[] = [
  variableHome,
  {
    namespace: '$Package',
    title: 'Package parameter',
    help: 'It can be given when the package is run.',
    read: ({ parameters }) => parameters,
    put: (id, parameter) => attempt((transaction) => transaction.putParameter(parameter, id)),
    remove: (id) => void edit((transaction) => transaction.removeParameter(id)),
  },
  {
    namespace: '$Project',
    title: 'Project parameter',
    help: 'Every package of the workspace sees it. A new name does not reach their expressions.',
    isShared: true,
    read: (_, { parameters }) => parameters,
    put: (id, parameter) =>
      saveWorkspace((workspace) => ({ ...workspace, parameters: { ...workspace.parameters, [id]: parameter } })),
    remove: (id) =>
      void saveWorkspace(({ parameters: { [id]: _, ...parameters }, ...rest }) => ({ ...rest, parameters })),
  },
];

export const entriesOf = (document: PackageDocument, workspace: WorkspaceDocument): VariableEntry[] =>
  homes
    .flatMap((home) => Object.entries(home.read(document, workspace)).map(([id, variable]) => ({ id, variable, home })))
    .sort((a, b) => a.variable.name.localeCompare(b.variable.name));
