import type { Checkpoint, Place } from '@millrace/shared/runs';

/** The part of a checkpoint that tells of a place within it. */
export const checkpointAt = (checkpoint: Checkpoint | undefined, place: Place): Checkpoint | undefined =>
  place.reduce((reached, step) => reached?.within?.[JSON.stringify(step)], checkpoint);
