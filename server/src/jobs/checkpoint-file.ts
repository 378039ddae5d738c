import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { RunRequest } from '../runs/run-package.ts';
import { resolveOwnPath } from '../tasks/paths.ts';
import { UserError } from '../user-error.ts';
import { accessFor } from '../workspace/index.ts';
import { replaceFile } from '../workspace/replace-file.ts';
import type { History } from './history.ts';

/** SSIS's checkpoint file. Here it only marks that a run is unfinished, since the log says how far that run got. */
export class CheckpointFile {
  private constructor(
    private readonly path: string,
    private readonly settings: NonNullable<RunRequest['document']['checkpoints']>,
  ) {}

  static of({ document: { checkpoints }, scope }: RunRequest): CheckpointFile | undefined {
    if (!checkpoints || (checkpoints.usage === 'never' && !checkpoints.save)) return undefined;
    if (!checkpoints.file.trim()) throw new UserError('The package uses checkpoints, and names no checkpoint file.');
    return new CheckpointFile(resolveOwnPath(checkpoints.file, accessFor(scope)), checkpoints);
  }

  /** Whether this run is to continue the last one. */
  async asksToResume(history: History, file: string): Promise<boolean> {
    const { path, settings } = this;
    if (settings.usage === 'never') return false;
    if (!existsSync(path)) {
      if (settings.usage === 'ifExists') return false;
      throw new UserError(`The package always restarts from a checkpoint, and there is no ${path}.`);
    }
    const [latest] = (await this.#isOursOrMissing()) ? await history.list(file) : [];
    if (!latest)
      throw new UserError(`${path} belongs to no run of this workspace. Delete it to run the package from its start.`);
    return latest.status !== 'succeeded';
  }

  /** It never takes the place of a file that is not a checkpoint. */
  async begin(id: string): Promise<void> {
    if (!this.settings.save) return;
    if (!(await this.#isOursOrMissing()))
      throw new UserError(`${this.path} is not one of Millrace's checkpoint files. Delete it, or name another.`);
    await mkdir(dirname(this.path), { recursive: true });
    replaceFile(this.path, `${id}\n`, { fsync: true });
  }

  async succeeded(): Promise<void> {
    if (await this.#isOursOrMissing()) await rm(this.path, { force: true });
  }

  async #isOursOrMissing(): Promise<boolean> {
    return !existsSync(this.path) || /^[\da-f]{12}-\d{17}-[\da-f]{6}$/.test((await readFile(this.path, 'utf8')).trim());
  }
}
