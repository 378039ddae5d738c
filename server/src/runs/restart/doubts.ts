import type { Checkpoint, Doubt } from '@millrace/shared/runs';
import { UserError } from '../../user-error.ts';

/** The user's word, by task name, on the tasks that are in doubt. */
export interface Rulings {
  readonly repeat?: readonly string[];
  readonly skip?: readonly string[];
}

export const doubtsIn = ({ doubt, within = {} }: Checkpoint): Doubt[] => [
  ...(doubt ? [doubt] : []),
  ...Object.values(within).flatMap(doubtsIn),
];

function ruled(checkpoint: Checkpoint, repeat: readonly string[]): Checkpoint {
  const { doubt, done, answers, within, ...rest } = checkpoint;
  const inner = within && Object.entries(within).map(([step, each]) => [step, ruled(each, repeat)]);
  const settled = { ...rest, within: inner && Object.fromEntries(inner) };
  if (doubtsIn(checkpoint).some(({ name }) => repeat.includes(name))) return settled;
  // A container's doubt is about its transaction, and its tasks already show whether that is taken as committed.
  const isSkipped = doubt && !within;
  return { ...settled, answers, done: done ?? (isSkipped ? { outcome: 'success', assigned: [] } : undefined) };
}

/** A task that had finished gets one line for all of its turns. */
const lineFor = ({ name, turn, reason, hadFinished }: Doubt): string =>
  hadFinished
    ? `${name} had finished, but it ${reason}.`
    : `The outcome of ${name}${turn ? ` (${turn})` : ''} is unknown: it ${reason}.`;

/** The checkpoint with every doubt settled. It throws unless the user has ruled on each, and on nothing else. */
export function settleDoubts(checkpoint: Checkpoint, { repeat = [], skip = [] }: Rulings): Checkpoint {
  const doubts = doubtsIn(checkpoint);
  for (const name of [...repeat, ...skip]) {
    if (!doubts.some((doubt) => doubt.name === name))
      throw new UserError(`No task named ${name} has an unknown outcome.`);
    if (repeat.includes(name) && skip.includes(name))
      throw new UserError(`${name} cannot be both repeated and skipped.`);
  }
  const open = doubts.filter(({ name }) => !repeat.includes(name) && !skip.includes(name));
  if (open.length === 0) return ruled(checkpoint, repeat);
  const example = JSON.stringify(open[0]?.name);
  const advice = `Look there, and then resume with --repeat ${example} to run it again, or --skip ${example} if its work is done.`;
  throw new UserError([...new Set(open.map(lineFor)), advice].join('\n'));
}
