import { randomBytes } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { access, chmod, mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../../user-error.ts';
import { adoptFile } from '../scratch.ts';

const nearestExisting = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));

async function requireWritable(target: string, path: string, kind: 'file' | 'folder'): Promise<void> {
  const stats = await stat(path);
  if (kind === 'file' ? !stats.isFile() : !stats.isDirectory()) {
    throw new UserError(`Cannot write ${target}, because ${path} is not a ${kind}. Choose another path.`);
  }
  await access(path, constants.W_OK).catch(() => {
    throw new UserError(`Cannot write ${target}, because the ${kind} ${path} is read-only. Allow writing to it.`);
  });
}

/** A file that is written beside its target, and takes the target's place in one step. */
export class PendingFile {
  readonly path: string;
  readonly tempPath: string;

  private constructor(path: string, tempPath: string) {
    this.path = path;
    this.tempPath = tempPath;
  }

  /** Missing folders are not made until the file is published. */
  static async reserve(path: string, scratchFolder: string): Promise<PendingFile> {
    const folder = nearestExisting(dirname(path));
    await requireWritable(path, folder, 'folder');
    if (existsSync(path)) await requireWritable(path, path, 'file');
    const tempPath = join(folder, `.millrace-${randomBytes(8).toString('hex')}.tmp`);
    await adoptFile(scratchFolder, tempPath);
    return new PendingFile(path, tempPath);
  }

  async publish(): Promise<void> {
    try {
      await mkdir(dirname(this.path), { recursive: true });
      if (existsSync(this.path)) await chmod(this.tempPath, (await stat(this.path)).mode);
      await rename(this.tempPath, this.path);
    } catch (error) {
      throw new UserError(`Cannot replace ${this.path}. Close any program that has it open. (${messageOf(error)})`);
    }
  }

  discard(): Promise<void> {
    return rm(this.tempPath, { force: true });
  }
}
