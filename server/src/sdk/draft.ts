import { dirname, resolve } from 'node:path';
import { type Analysis, analyze, createEnvironment, type Environment } from '@millrace/shared/analysis';
import {
  type Id,
  type IdMinter,
  newPackage,
  type PackageDocument,
  packageExtension,
  randomIds,
  seededIds,
} from '@millrace/shared/document';
import { type Command, refuse, transact } from '@millrace/shared/editing';
import { configure } from '../configurations/index.ts';
import type { Session } from '../connectors/index.ts';
import { openPackage } from '../ssis/open-package.ts';
import { withDesignValues } from '../variables/design-values.ts';
import { readWorkspaceFile, workspaceFile, workspaceRootOf } from '../workspace/document-files.ts';
import type { OpenedPackage, Scope } from '../workspace/index.ts';
import { packageNameOf } from '../workspace/package-name.ts';
import { type Secrets, secretsFromEnvironment } from '../workspace/secrets.ts';
import type { PackageOptions } from './contract/package.ts';
import { registryWith } from './custom-component.ts';

/** By a workspace's folder: the passwords that this program has given its connections. */
const sharedSecrets = new Map<string, Secrets>();

/** A package under construction: the state that all of the SDK's handles share. */
export class Draft {
  /** By component id, from `acquireConnections` to `releaseConnections`. A file is opened only while it is read. */
  readonly acquired = new Map<Id, Session | undefined>();
  /** Passwords that came in connection strings. */
  #secrets: Secrets = {};
  #document: PackageDocument;
  readonly #mintId: IdMinter;

  constructor(
    readonly file: string,
    document: PackageDocument,
    readonly environment: Environment,
    mintId: IdMinter,
  ) {
    this.#document = document;
    this.#mintId = mintId;
  }

  static create(file: string, { components }: PackageOptions): Draft {
    if (!file.endsWith(packageExtension)) refuse(`${file} is not a package: its name must end in ${packageExtension}.`);
    const read = readWorkspaceFile(workspaceRootOf(file));
    if ('fault' in read) refuse(`${workspaceFile}: ${read.fault.message}`);
    const environment = createEnvironment({ workspace: read.document, components: registryWith(components) });
    const mintId = seededIds(packageNameOf(file.replaceAll('\\', '/')));
    return new Draft(resolve(file), { ...newPackage(), tasks: {} }, environment, mintId);
  }

  /** Its new ids are random, since seeded ones could repeat those that it has. */
  static async open(file: string, { components }: PackageOptions): Promise<Draft> {
    const { document, environment, scope } = await openPackage(file);
    const draft = new Draft(
      resolve(file),
      document,
      { ...environment, components: registryWith(components) },
      randomIds,
    );
    draft.remember(scope.secrets ?? {});
    return draft;
  }

  get document(): PackageDocument {
    return this.#document;
  }

  get analysis(): Analysis {
    return analyze(this.#document, this.environment);
  }

  get scope(): Scope {
    const connections = [this.#document, this.environment.workspace].flatMap((each) => Object.values(each.connections));
    const root = workspaceRootOf(this.file);
    const secrets = { ...secretsFromEnvironment(connections), ...sharedSecrets.get(root), ...this.#secrets };
    return { root, file: this.file, secrets };
  }

  get opened(): OpenedPackage {
    return { document: this.#document, environment: this.environment, scope: this.scope };
  }

  /** As a run would start: with its configurations applied, and its expressions evaluated. */
  async evaluatedAnalysis(): Promise<Analysis> {
    const { document, environment } = await configure(this.opened);
    return analyze(document, await withDesignValues(document, environment, this.file));
  }

  /** Does all of the command or, if it is refused, none. */
  edit<Result>(command: Command<Result>): Result {
    const { document, result } = transact(this.#document, this.environment, command, this.#mintId);
    this.#document = document;
    return result;
  }

  remember(secrets: Secrets): void {
    this.#secrets = { ...this.#secrets, ...secrets };
  }

  /** For the draft of a workspace: lets its packages use its passwords. */
  shareSecrets(): void {
    const root = dirname(this.file);
    sharedSecrets.set(root, { ...sharedSecrets.get(root), ...this.#secrets });
  }

  /** An open connection would hold its locks through a run, and keep the program from ending. */
  requireReleased(step: string): void {
    const [id] = this.acquired.keys();
    if (id === undefined) return;
    const name = this.edit((edit) => edit.component(id).name);
    refuse(`${name} still holds its connection. Call releaseConnections on it before ${step}.`);
  }
}
