import { dirname, join, resolve } from 'node:path';
import { createEnvironment } from '@millrace/shared/analysis';
import { emptyWorkspace, type IdMinter, newPackage, randomIds, seededIds } from '@millrace/shared/document';
import {
  readWorkspaceFile,
  refuseFileAsFolder,
  requireWorkspaceFile,
  workspaceFile,
  writeWorkspaceFile,
} from '../workspace/document-files.ts';
import { addConnection, type ConnectionHandle, connectionNamed } from './connections.ts';
import type { ConnectionOptions, ConnectionTarget } from './contract/connection.ts';
import type { Declared, ParameterDeclaration } from './contract/variables.ts';
import type { Workspace } from './contract/workspace.ts';
import { Draft } from './draft.ts';
import { addParameter, parameterNamed } from './variables.ts';

/** It is edited as a package with no tasks, since connections and parameters follow the same rules in both. */
export class WorkspaceHandle implements Workspace {
  readonly #draft: Draft;
  #version: string;

  private constructor(folder: string, { document, version }: ReturnType<typeof requireWorkspaceFile>, ids: IdMinter) {
    refuseFileAsFolder(folder);
    const connections = Object.entries(document.connections).map(([id, { shared: _, ...own }]) => [id, own]);
    const edited = { ...newPackage(), ...document, tasks: {}, connections: Object.fromEntries(connections) };
    this.#draft = new Draft(join(resolve(folder), workspaceFile), edited, createEnvironment(), ids);
    this.#version = version;
  }

  static create(folder: string): WorkspaceHandle {
    const { version } = readWorkspaceFile(folder);
    return new WorkspaceHandle(folder, { document: emptyWorkspace, version }, seededIds(workspaceFile));
  }

  /** Its new ids are random, since seeded ones could repeat those that it has. */
  static open(folder: string): WorkspaceHandle {
    return new WorkspaceHandle(folder, requireWorkspaceFile(folder), randomIds);
  }

  get file(): string {
    return this.#draft.file;
  }

  addConnection(name: string, target: ConnectionTarget, options: ConnectionOptions = {}): ConnectionHandle {
    return addConnection(this.#draft, name, target, options);
  }

  connection(name: string): ConnectionHandle {
    return connectionNamed(this.#draft, name, 'The workspace');
  }

  addParameter(parameter: ParameterDeclaration): string {
    return addParameter(this.#draft, parameter, '$Project::');
  }

  parameter(name: string): Declared<ParameterDeclaration> {
    return parameterNamed(this.#draft, name, '$Project::');
  }

  async save(): Promise<void> {
    const { formatVersion, connections, parameters } = this.#draft.document;
    this.#version = writeWorkspaceFile(dirname(this.file), { formatVersion, connections, parameters }, this.#version);
    this.#draft.shareSecrets();
  }
}
