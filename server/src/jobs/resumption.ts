import { setTimeout } from 'node:timers/promises';
import type { EventOf, Resumption } from '@millrace/shared/runs';
import { checkpointOf } from '../runs/restart/checkpoint.ts';
import { ProgressFold } from '../runs/restart/progress.ts';
import { UserError } from '../user-error.ts';
import type { CheckpointFile } from './checkpoint-file.ts';
import type { History } from './history.ts';
import { savingPatience } from './protocol.ts';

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
): Promise<(Resumption & { isEmpty: boolean }) | undefined> {
  const fold = new ProgressFold();
  let began: EventOf<'began'> | undefined;
  for await (const { event } of history.events(id)) {
    fold.add(event);
    if (event.kind === 'began') began = event;
  }
  if (!began) return undefined;
  const hasStarted = fold.root.hasStarted;
  const { overrides } = (hasStarted ? began : began.resumes) ?? {};
  return { id, checkpoint: checkpointOf(fold, skip), overrides, isEmpty: !hasStarted && !began.resumes };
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
    if (!run && (await history.wasKilledAtOnce(id))) continue;
    if (run?.status === 'succeeded') {
      if (empty) return empty;
      throw new UserError(`The last run of ${file} succeeded, so there is nothing to resume.`);
    }
    const progress = run && (await progressOf(history, id, skip));
    if (!progress)
      throw new UserError(`The last run of ${file} has no log to resume from. Run the package from its start.`);
    if (!progress.isEmpty) return progress;
    empty ??= { id, checkpoint: {} };
  }
  if (empty) return empty;
  throw new UserError(`${file} has no run to resume in this workspace.`);
}

/** Where the run that left a package's checkpoint file stopped, if the package is to go on from there. */
export async function markedCheckpoint(
  history: History,
  file: string,
  signal: AbortSignal,
  checkpointFile: CheckpointFile,
): Promise<Resumption | undefined> {
  const mark = await checkpointFile.toResume();
  if (!mark) return undefined;
  if (mark.at.length > 0) throw checkpointFile.unusable('was left by a call from another package');
  let { id } = mark;
  await awaitEnd(history, id, file, signal);
  const runs = await history.list(file);
  // A package that does not save checkpoints leaves the file as it found it.
  for (const run of runs.toReversed()) if (run.resumes === id) id = run.id;
  const run = runs.find((each) => each.id === id);
  if (run?.status === 'succeeded') return undefined;
  const progress = run && (await progressOf(history, id));
  if (!progress) throw checkpointFile.unusable('belongs to no run of this workspace');
  return progress;
}
