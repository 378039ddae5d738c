import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { type PackageDocument, packageExtension } from '@millrace/shared/document';
import { portablePath } from '../portable-path.ts';
import { UserError } from '../user-error.ts';
import { type BoundEnvironment, bindEnvironment } from './bind-environment.ts';
import { confine } from './confine.ts';
import { noVersion, packageFilesIn, readPackageFile, type Versioned, writeDocumentFile } from './document-files.ts';
import { workspaceIdOf } from './identity.ts';
import { moved } from './moved.ts';
import { isOwnersAlone, readPrivateFile, writePrivateFile } from './private-files.ts';
import { Renames } from './renames.ts';
import type { Scope } from './scope.ts';

function realFolder(folder: string): string {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(folder);
  throw new UserError(
    `There is no folder ${folder}. Create it, or make a sample workspace with: millrace init "${folder}"`,
  );
}

/** What the server's flags let its packages do. */
type Permissions = Pick<Scope, 'allowedVariables' | 'forbidsPrograms'>;

/** A folder of packages, as the server sees it. Every path that comes from a browser goes through it. */
export class Workspace {
  readonly root: string;
  readonly #allowedFolders: readonly string[];
  readonly #permissions: Permissions;
  readonly #fromEnvironment: BoundEnvironment;
  readonly #renames = new Renames();
  #id: string | undefined;

  constructor(folder: string, otherFolders: readonly string[] = [], permissions: Permissions = {}) {
    this.root = realFolder(folder);
    this.#allowedFolders = [this.root, ...otherFolders.map(realFolder)];
    this.#permissions = { allowedVariables: [], forbidsPrograms: true, ...permissions };
    this.#fromEnvironment = bindEnvironment(this.root);
  }

  get id(): string {
    this.#id ??= workspaceIdOf(this.root);
    return this.#id;
  }

  /** The real form of a path within the workspace. */
  resolve(path: string): string {
    return confine(this.root, path, [this.root]);
  }

  scopeFor(file?: string): Scope {
    const { root } = this;
    return {
      root,
      file: file && this.#packagePath(file),
      allowedFolders: this.#allowedFolders,
      needsApproval: true,
      ...this.#permissions,
      ...this.#fromEnvironment,
    };
  }

  /** Kept between starts, so that an open tab can save again when the server is back. One that git has checked out is no secret. */
  token(): string {
    const kept = isOwnersAlone(this.root, 'token') && readPrivateFile(this.root, 'token')?.trim();
    const token = kept || randomBytes(24).toString('hex');
    writePrivateFile(this.root, 'token', token);
    return token;
  }

  listPackages(): string[] {
    return packageFilesIn(this.root);
  }

  openPackage(file: string): Versioned<PackageDocument> {
    return readPackageFile(this.#packagePath(file), this.root);
  }

  createPackage(file: string, document: PackageDocument): string {
    const version = this.savePackage(file, document, noVersion);
    this.#renames.forget(this.#packagePath(file));
    return version;
  }

  savePackage(file: string, document: PackageDocument, fromVersion: string): string {
    return writeDocumentFile(this.#packagePath(file), document, fromVersion);
  }

  renamePackage(file: string, newFile: string): string {
    const [from, to] = [this.#packagePath(file), this.#packagePath(newFile)];
    const read = readPackageFile(from, this.root);
    if (from === to) return read.version;
    if ('fault' in read)
      throw new UserError(`${file} cannot be renamed here until it is mended. ${read.fault.message}`);
    const version = writeDocumentFile(to, moved(read.document, dirname(from), dirname(to)), noVersion);
    rmSync(from);
    this.#renames.note({ path: from, version: read.version }, { path: to, version });
    return version;
  }

  /** Carries edits that started from a version of a package over to its new name, if it has been given one here. */
  followRename(
    file: string,
    document: PackageDocument,
    version: string,
  ): { file: string; document: PackageDocument; version: string } | undefined {
    const old = this.#packagePath(file);
    const { path, ...followed } = this.#renames.follow({ path: old, document, version });
    return !existsSync(old) && existsSync(path) ? { file: portablePath(this.root, path), ...followed } : undefined;
  }

  removePackage(file: string): void {
    rmSync(this.#packagePath(file), { force: true });
  }

  #packagePath(file: string): string {
    if (!file.endsWith(packageExtension))
      throw new UserError(`${file} is not a package: its name must end in ${packageExtension}.`);
    const path = this.resolve(file);
    if (file.split('/').some((name) => /^\.|[\p{Cc}<>:"\\|?*]/u.test(name))) {
      throw new UserError(
        'The name of a package or its folder cannot start with a dot, or hold any of < > : " \\ | ? *',
      );
    }
    return path;
  }
}
