import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { chmod, mkdir, readlink, rename, rm, rmdir, stat, symlink, unlink, utimes } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { flushFolder } from '../disk/flush.ts';
import { explainFullDisk } from '../disk/full-disk.ts';
import { Scratch } from '../disk/scratch.ts';
import { PendingFile } from '../engine/hosts/pending-file.ts';
import { watchFiles } from '../formats/source-file.ts';

const ownerWrites = 0o200;
const anyoneWrites = 0o222;

export const isReadOnly = ({ mode }: { mode: number }): boolean => (mode & anyoneWrites) === 0;

/** Changes files and folders one whole step at a time, and counts the steps. Whoever makes it closes it. */
export class Changes {
  /** How many steps have taken effect. */
  count = 0;
  readonly #changedFolders = new Set<string>();
  #scratch?: Scratch;

  constructor(private readonly signal: AbortSignal) {}

  /** The copy is written and flushed under another name, so `target` is either the old file or all of the new one. */
  async copyFile(source: string, target: string): Promise<void> {
    this.#scratch ??= await Scratch.create();
    const [{ mode, atime, mtime }, requireUnchanged] = [await stat(source), await watchFiles([source])];
    const [isNew, permissions] = [!existsSync(target), mode & 0o777];
    const copy = await PendingFile.reserve(target, this.#scratch);
    try {
      if (isNew) await chmod(copy.tempPath, permissions | ownerWrites);
      await pipeline(createReadStream(source), createWriteStream(copy.tempPath), { signal: this.signal });
      await requireUnchanged(source);
      await utimes(copy.tempPath, atime, mtime);
      await copy.seal();
      if (isNew) await chmod(copy.tempPath, permissions);
      await this.#step([], () => copy.publish());
    } catch (error) {
      await copy.discard();
      throw explainFullDisk(error, dirname(target));
    }
  }

  async copyLink(source: string, target: string): Promise<void> {
    const leadsTo = await readlink(source);
    await this.#step([target], () => rm(target, { force: true }).then(() => symlink(leadsTo, target)));
  }

  /** Says whether it could be done, which it cannot from one device to another. */
  async rename(source: string, target: string): Promise<boolean> {
    try {
      await this.#step([target, source], () => rename(source, target));
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EXDEV') return false;
      throw error;
    }
  }

  /** Also makes those that are missing above it. */
  async createFolder(path: string, mode?: number): Promise<void> {
    if (existsSync(path)) return;
    await this.createFolder(dirname(path));
    await this.#step([path], () => mkdir(path, { recursive: true, mode }));
  }

  /** A file, or a link and not what it leads to. */
  unlink(path: string): Promise<void> {
    return this.#step([path], () => unlink(path));
  }

  /** It must be empty, so a file that has arrived in the meantime is not lost. */
  removeFolder(path: string): Promise<void> {
    return this.#step([path], () => rmdir(path));
  }

  async setReadOnly(path: string, isOn: boolean): Promise<void> {
    const { mode } = await stat(path);
    await this.#step([], () => chmod(path, isOn ? mode & ~anyoneWrites : mode | ownerWrites));
  }

  /** Returns once the steps so far would outlast a power cut. */
  flush(): void {
    for (const folder of this.#changedFolders) if (existsSync(folder)) flushFolder(folder);
    this.#changedFolders.clear();
  }

  async close(): Promise<void> {
    await this.#scratch?.remove();
    this.flush();
  }

  async #step(names: readonly string[], change: () => Promise<unknown>): Promise<void> {
    this.signal.throwIfAborted();
    await change();
    this.count++;
    for (const name of names) this.#changedFolders.add(dirname(name));
  }
}
