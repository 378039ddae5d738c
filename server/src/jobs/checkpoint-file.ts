import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { PackageDocument } from '@millrace/shared/document';
import { keyOf, type Place } from '@millrace/shared/runs';
import { resolveOwnPath } from '../tasks/paths.ts';
import { UserError } from '../user-error.ts';
import { accessFor, type Scope } from '../workspace/index.ts';
import { replaceFile } from '../workspace/replace-file.ts';

/** An unfinished execution of a package: its run, and where in that run it was called. */
export interface Mark {
  readonly id: string;
  readonly at: Place;
}

/** SSIS's checkpoint file. Here it only names an unfinished run, whose log says how far it got. */
export class CheckpointFile {
  private constructor(
    readonly path: string,
    private readonly settings: NonNullable<PackageDocument['checkpoints']>,
  ) {}

  static of({ document, scope }: { document: PackageDocument; scope: Scope }): CheckpointFile | undefined {
    const { checkpoints } = document;
    if (!checkpoints || (checkpoints.usage === 'never' && !checkpoints.save)) return undefined;
    if (!checkpoints.file.trim()) throw new UserError('The package uses checkpoints, and names no checkpoint file.');
    return new CheckpointFile(resolveOwnPath(checkpoints.file, accessFor(scope)), checkpoints);
  }

  /** Undefined if the file is missing, or is not one of ours. */
  async read(): Promise<Mark | undefined> {
    const text = existsSync(this.path) ? await readFile(this.path, 'utf8') : '';
    const [, id, at = '[]'] = /^([\da-f]{12}-\d{17}-[\da-f]{6})(?: (\[.*\]))?\s*$/.exec(text) ?? [];
    return id ? { id, at: JSON.parse(at) } : undefined;
  }

  /** The execution that the package's settings have it continue, if any. */
  async toResume(): Promise<Mark | undefined> {
    const { path, settings } = this;
    if (settings.usage === 'never' || (settings.usage === 'ifExists' && !existsSync(path))) return undefined;
    if (!existsSync(path))
      throw new UserError(`The package always restarts from a checkpoint, and there is no ${path}.`);
    const mark = await this.read();
    if (!mark) throw this.unusable('belongs to no run of this workspace');
    return mark;
  }

  unusable(why: string): UserError {
    return new UserError(`${this.path} ${why}. Delete it to run the package from its start.`);
  }

  /** It never takes the place of a file that is not a checkpoint. */
  async begin({ id, at }: Mark): Promise<void> {
    if (!this.settings.save) return;
    if (existsSync(this.path) && !(await this.read()))
      throw new UserError(`${this.path} is not one of Millrace's checkpoint files. Delete it, or name another.`);
    await mkdir(dirname(this.path), { recursive: true });
    replaceFile(this.path, `${id} ${keyOf(at)}\n`, { fsync: true });
  }

  async succeeded(): Promise<void> {
    if (await this.read()) await rm(this.path, { force: true });
  }
}
