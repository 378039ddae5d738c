import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { accountOfStopped, RecordFold, type Run, type RunEvent, runSchema } from '@millrace/shared/runs';
import * as z from 'zod';
import { FileLock, inspectLock } from '../disk/file-lock.ts';
import { messageOf } from '../user-error.ts';
import { privateFolder } from '../workspace/confine.ts';
import { ensurePrivateFolder } from '../workspace/private-files.ts';
import { replaceFile } from '../workspace/replace-file.ts';
import { readLogFile } from './log-file.ts';
import { idPrefixOf } from './run-ids.ts';

const keptPerPackage = 50;

/** For the logs of one package's runs, apart from the latest. A run whose log has gone keeps its record. */
const keptLogBytes = 100_000_000;

/** Format 1 has a `processId`, and wrote nothing between a run's start and its end. */
const entrySchema = z.object({ run: runSchema, processId: z.number().optional() });

/** Ends the record of a run that was cut off, as of its last event. */
function cutOff(fold: RecordFold, cause: string): Run {
  const { record } = fold;
  const error = { message: `${cause} ${accountOfStopped(record)}` };
  fold.add({ kind: 'ended', state: 'failed', error, at: [], time: Date.parse(record.startedAt) + record.milliseconds });
  return record;
}

/** Before there were logs, a run wrote its record as it went. */
function unfinishedRecord({ run, processId }: z.infer<typeof entrySchema>): Run {
  const account = processId === undefined ? accountOfStopped(run) : 'What it had saved was not recorded.';
  for (const task of Object.values(run.tasks)) if (task.state === 'running') task.state = 'failed';
  return {
    ...run,
    status: 'failed',
    activity: undefined,
    error: { message: `Millrace stopped during this run. ${account}` },
  };
}

/**
 * The latest runs of a workspace's packages. Each has a log of its events and, once it has ended, the record that they
 * fold to. Both hold real data, so they stay private.
 */
export class History {
  readonly #root: string;
  readonly #folder: string;

  constructor(root: string) {
    this.#root = root;
    this.#folder = join(root, privateFolder, 'runs');
  }

  /** While this is held the run counts as going on. Without it, an unfinished log is one that was cut off. */
  lock(id: string): FileLock | undefined {
    this.#ensureFolder();
    return FileLock.take(this.#pathOf(id, 'lock'), String(process.pid));
  }

  /** Held by whoever resumes a run of the package, so that two cannot both do what is left. */
  lockResuming(file: string): FileLock | undefined {
    return this.lock(`${idPrefixOf(file)}resuming`);
  }

  isLive(id: string): boolean {
    return inspectLock(this.#pathOf(id, 'lock'))?.isHeld ?? false;
  }

  logPathOf(id: string): string {
    return this.#pathOf(id, 'log');
  }

  /** Keeps the record of a run that has ended, and gives it back with a warning if that or its log has failed. */
  async keep(run: Run, logFault?: unknown): Promise<Run> {
    try {
      // A log that lacks events would let a restart repeat what was done.
      if (logFault !== undefined) rmSync(this.logPathOf(run.id), { force: true });
      await this.#save(run);
      await this.#prune(run.file);
      if (logFault === undefined) return run;
      throw logFault;
    } catch (error) {
      const message = `The run could not be kept in the history: ${messageOf(error)}`;
      return { ...run, warnings: [...run.warnings, { message }] };
    }
  }

  async #save(run: Run): Promise<void> {
    this.#ensureFolder();
    replaceFile(this.#pathOf(run.id, 'json'), JSON.stringify({ run }), { mode: 0o600, fsync: false });
  }

  async #prune(file: string): Promise<void> {
    let bytes = 0;
    for (const [index, id] of (await this.idsOf(file)).entries()) {
      if (index === 0 || this.isLive(id)) continue;
      bytes += statSync(this.logPathOf(id), { throwIfNoEntry: false })?.size ?? 0;
      if (index >= keptPerPackage)
        for (const each of ['json', 'log', 'lock']) await rm(this.#pathOf(id, each), { force: true });
      else if (bytes > keptLogBytes && existsSync(this.#pathOf(id, 'json')))
        await rm(this.logPathOf(id), { force: true });
    }
  }

  /** From a byte offset that an earlier call gave. There are none for a run whose log is not kept. */
  async *events(id: string, from = 0): AsyncIterable<{ event: RunEvent; next: number }> {
    if (isRunId(id) && existsSync(this.logPathOf(id))) yield* readLogFile(this.logPathOf(id), from);
  }

  /** Undefined for a run that is missing or unreadable. */
  async get(id: string): Promise<Run | undefined> {
    if (!isRunId(id)) return undefined;
    // Asked first, since a run logs its end before it lets go.
    const isLive = this.isLive(id);
    const entry = await readFile(this.#pathOf(id, 'json'), 'utf8')
      .then((text) => entrySchema.parse(JSON.parse(text)))
      .catch(() => undefined);
    if (entry) return entry.run.status === 'running' ? unfinishedRecord(entry) : entry.run;
    const fold = await this.fold(id).catch(() => undefined);
    if (!fold || isLive) return fold?.record;
    const run = fold.record.status === 'running' ? cutOff(fold, 'Millrace stopped during this run.') : fold.record;
    // It saves folding the log again, which will do if this fails.
    await this.#save(run).catch(() => {});
    return run;
  }

  /** Its log lacks even the first event, so it did nothing. */
  async wasKilledAtOnce(id: string): Promise<boolean> {
    const log = await readFile(this.logPathOf(id)).catch(() => undefined);
    return log !== undefined && !log.includes('\n');
  }

  async fold(id: string): Promise<RecordFold | undefined> {
    let fold: RecordFold | undefined;
    for await (const { event } of this.events(id)) {
      if (event.kind === 'began') fold = new RecordFold(event.run);
      fold?.add(event);
    }
    return fold;
  }

  /** Newest first. */
  async list(file: string): Promise<Run[]> {
    const runs = await Promise.all((await this.idsOf(file)).map((id) => this.get(id)));
    return runs.filter((run) => run !== undefined);
  }

  /** Newest first. */
  async idsOf(file: string): Promise<string[]> {
    const names = await readdir(this.#folder).catch(() => []);
    const ids = names.flatMap((name) => /^(.*)\.(?:json|log)$/.exec(name)?.[1] ?? []);
    return [...new Set(ids.filter((id) => id.startsWith(idPrefixOf(file))))].sort().reverse();
  }

  #ensureFolder(): void {
    ensurePrivateFolder(this.#root);
    mkdirSync(this.#folder, { recursive: true });
  }

  #pathOf(id: string, extension: string): string {
    return join(this.#folder, `${id}.${extension}`);
  }
}

const isRunId = (id: string): boolean => /^[\da-f-]+$/.test(id);
