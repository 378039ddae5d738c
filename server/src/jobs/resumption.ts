import { setTimeout } from 'node:timers/promises';
import type { Checkpoint } from '@millrace/shared/runs';
import { CheckpointFold } from '../runs/restart/checkpoint.ts';
import { UserError } from '../user-error.ts';
import type { History } from './history.ts';
import { savingPatience } from './protocol.ts';

export interface Resumption {
  readonly id: string;
  readonly checkpoint: Checkpoint;
}

/** The process of a run whose command was killed takes a moment to stop by itself. */
async function awaitEnd(history: History, id: string, file: string, signal: AbortSignal): Promise<void> {
  const latest = Date.now() + savingPatience + 2000;
  while (history.isLive(id)) {
    if (Date.now() > latest)
      throw new UserError(`The last run of ${file} is still going on. Wait for it, or cancel it.`);
    await setTimeout(50, undefined, { signal });
  }
}

/** `isEmpty` for a run that was refused or stopped before its first task, and so left things as the one before had. */
export async function progressOf(
  history: History,
  id: string,
  skip: readonly string[] = [],
): Promise<{ checkpoint: Checkpoint; isEmpty: boolean } | undefined> {
  const fold = new CheckpointFold();
  let [hasLog, isEmpty] = [false, true];
  for await (const { event } of history.events(id)) {
    fold.add(event);
    hasLog = true;
    if (event.kind === 'started' || (event.kind === 'began' && event.resumes)) isEmpty = false;
  }
  return hasLog ? { checkpoint: fold.checkpoint(skip), isEmpty } : undefined;
}

/** Where the package's last run stopped, doubts and all. It throws if there is nothing to take up. */
export async function lastCheckpoint(
  history: History,
  file: string,
  signal: AbortSignal,
  skip: readonly string[] = [],
): Promise<Resumption> {
  let empty: Resumption | undefined;
  for (const id of await history.idsOf(file)) {
    await awaitEnd(history, id, file, signal);
    const run = await history.get(id);
    if (!run) continue;
    if (run.status === 'succeeded') {
      if (empty) return empty;
      throw new UserError(`The last run of ${file} succeeded, so there is nothing to resume.`);
    }
    const progress = await progressOf(history, id, skip);
    if (!progress)
      throw new UserError(`The last run of ${file} has no log to resume from. Run the package from its start.`);
    if (!progress.isEmpty) return { id, checkpoint: progress.checkpoint };
    empty ??= { id, checkpoint: {} };
  }
  if (empty) return empty;
  throw new UserError(`${file} has no run to resume in this workspace.`);
}
