import { type Checkpoint, isWithin, keyOf, type Place } from '@millrace/shared/runs';
import type { Checkpointing } from '../runs/package-run.ts';
import { checkpointAt } from '../runs/restart/places.ts';
import { CheckpointFile } from './checkpoint-file.ts';
import type { History } from './history.ts';
import { progressOf } from './resumption.ts';

/** Honours the checkpoint settings of the packages that the run `id` calls. `resumes` is the run that it continues. */
export function calledCheckpoints(history: History, id: string, resumes?: string): Checkpointing {
  async function leftIn(file: CheckpointFile, at: Place): Promise<Checkpoint | undefined> {
    const mark = await file.toResume();
    // This run keeps its own account of those two, call by call.
    if (!mark || mark.id === id || mark.id === resumes) return undefined;
    const progress = await progressOf(history, mark.id);
    if (!progress) throw file.unusable('belongs to no run of this workspace');
    const checkpoint = checkpointAt(progress.checkpoint, mark.at);
    // A turn's number may stand for another file or row in this run.
    const isSameCall = keyOf(mark.at) === keyOf(at) && !at.some((step) => typeof step === 'number');
    if (checkpoint && !isSameCall) throw file.unusable('was left by a turn of a loop, or by another caller');
    return checkpoint;
  }

  return async (callee, at, isResumed) => {
    const file = CheckpointFile.of(callee);
    const mark = await file?.read();
    const isCallers = mark?.id === id && mark.at.length < at.length && isWithin(at, mark.at);
    if (!file || isCallers) return undefined;
    const checkpoint = isResumed ? undefined : await leftIn(file, at);
    await file.begin({ id, at });
    return { checkpoint, succeeded: () => file.succeeded() };
  };
}
