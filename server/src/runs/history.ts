import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Run, runSchema } from '@millrace/shared/api';
import * as z from 'zod';
import { isAlive } from '../engine/scratch.ts';
import { privateFolder } from '../workspace/confine.ts';
import { ensurePrivateFolder } from '../workspace/private-files.ts';
import { replaceFile } from '../workspace/replace-file.ts';
import { endRun, idPrefixOf } from './records.ts';

const keptPerPackage = 50;

/** The process id tells a run that is going on from one that was cut off. */
const entrySchema = z.object({ processId: z.number(), run: runSchema });

const cutOff = {
  message: 'Millrace stopped during this run. A data flow that had not finished by then saved nothing.',
};

/** The latest runs of a workspace's packages, one file each. Error rows are data, so the files stay private. */
export class History {
  readonly #root: string;
  readonly #folder: string;

  constructor(root: string) {
    this.#root = root;
    this.#folder = join(root, privateFolder, 'runs');
  }

  async save(run: Run): Promise<void> {
    ensurePrivateFolder(this.#root);
    await mkdir(this.#folder, { recursive: true });
    const entry = JSON.stringify({ processId: process.pid, run });
    replaceFile(this.#pathOf(run.id), entry, { mode: 0o600, fsync: false });
    for (const id of (await this.#idsOf(run.file)).slice(keptPerPackage)) await rm(this.#pathOf(id), { force: true });
  }

  /** Undefined for a run that is missing or unreadable. This process must not be running it. */
  async get(id: string): Promise<Run | undefined> {
    if (!/^[\da-f-]+$/.test(id)) return undefined;
    const entry = await readFile(this.#pathOf(id), 'utf8')
      .then((text) => entrySchema.parse(JSON.parse(text)))
      .catch(() => undefined);
    if (!entry) return undefined;
    const { processId, run } = entry;
    if (run.status !== 'running' || (processId !== process.pid && isAlive(processId))) return run;
    return { ...endRun(run, 'failed', cutOff), milliseconds: run.milliseconds };
  }

  /** Newest first. */
  async list(file: string): Promise<Run[]> {
    const runs = await Promise.all((await this.#idsOf(file)).map((id) => this.get(id)));
    return runs.filter((run) => run !== undefined);
  }

  async #idsOf(file: string): Promise<string[]> {
    const names = await readdir(this.#folder).catch(() => []);
    const own = names.filter((name) => name.startsWith(idPrefixOf(file)) && name.endsWith('.json'));
    return own
      .map((name) => name.slice(0, -'.json'.length))
      .sort()
      .reverse();
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }
}
