import type { Id, PackageDocument, Variable, WorkspaceDocument } from '@millrace/shared/document';
import { edit, saveWorkspace } from '../../state/index.ts';

/** Where variables or parameters of one namespace are kept. */
export interface Home {
  readonly namespace: string;
  readonly title: string;
  readonly help: string;
  readonly isShared?: boolean;
  read(document: PackageDocument, workspace: WorkspaceDocument): Record<Id, Variable>;
  /** False if it was refused, which the user has then been told. */
  put(id: Id, variable: Variable): boolean | Promise<boolean>;
  remove(id: Id): void;
}

export interface VariableEntry {
  readonly id: Id;
  readonly variable: Variable;
  readonly home: Home;
}

export const homes: readonly [Home, ...Home[]] = [
  {
    namespace: 'User',
    title: 'Variable',
    help: 'Components can set it during a run.',
    read: ({ variables }) => variables,
    put: (id, variable) => Boolean(edit((transaction) => transaction.putVariable(variable, id))),
    remove: (id) => void edit((transaction) => transaction.removeVariable(id)),
  },
  {
    namespace: '$Package',
    title: 'Package parameter',
    help: 'It can be given when the package is run.',
    read: ({ parameters }) => parameters,
    put: (id, parameter) => Boolean(edit((transaction) => transaction.putParameter(parameter, id))),
    remove: (id) => void edit((transaction) => transaction.removeParameter(id)),
  },
  {
    namespace: '$Project',
    title: 'Workspace parameter',
    help: 'Every package sees it. A new name does not reach their expressions.',
    isShared: true,
    read: (_, { parameters }) => parameters,
    put: (id, parameter) =>
      saveWorkspace((workspace) => ({ ...workspace, parameters: { ...workspace.parameters, [id]: parameter } })),
    remove: (id) =>
      void saveWorkspace(({ parameters: { [id]: _, ...parameters }, ...rest }) => ({ ...rest, parameters })),
  },
];
