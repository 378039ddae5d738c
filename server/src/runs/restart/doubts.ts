import type { Checkpoint } from '@millrace/shared/runs';
import { UserError } from '../../user-error.ts';

/** The user's word, by task name, on tasks whose outcome is unknown. */
export interface Rulings {
  readonly repeat?: readonly string[];
  readonly skip?: readonly string[];
}

type Doubt = NonNullable<Checkpoint['doubt']>;

export const doubtsIn = ({ doubt, within = {} }: Checkpoint): Doubt[] => [
  ...(doubt ? [doubt] : []),
  ...Object.values(within).flatMap(doubtsIn),
];

function ruled(checkpoint: Checkpoint, rulings: Rulings): Checkpoint {
  const { doubt, within } = checkpoint;
  // A container's doubt is about its transaction, and its tasks already show whether that is taken as committed.
  if (doubt && !within && rulings.skip?.includes(doubt.name)) return { done: { outcome: 'success', assigned: [] } };
  const inner = Object.entries(within ?? {}).map(([step, each]) => [step, ruled(each, rulings)]);
  return { ...checkpoint, doubt: undefined, within: within && Object.fromEntries(inner) };
}

/** The checkpoint with every doubt settled. It throws unless the user has ruled on each, and on nothing else. */
export function settleDoubts(checkpoint: Checkpoint, rulings: Rulings): Checkpoint {
  const { repeat = [], skip = [] } = rulings;
  const doubts = doubtsIn(checkpoint);
  for (const name of [...repeat, ...skip]) {
    if (!doubts.some((doubt) => doubt.name === name))
      throw new UserError(`No task named ${name} has an unknown outcome.`);
    if (repeat.includes(name) && skip.includes(name))
      throw new UserError(`${name} cannot be both repeated and skipped.`);
  }
  const open = doubts.filter(({ name }) => !repeat.includes(name) && !skip.includes(name));
  if (open.length === 0) return ruled(checkpoint, rulings);
  const lines = open.map(
    ({ name, turn, reason }) => `The outcome of ${name}${turn ? ` (${turn})` : ''} is unknown: it ${reason}.`,
  );
  const example = JSON.stringify(open[0]?.name);
  throw new UserError(
    [
      ...new Set(lines),
      `Look there, and then resume with --repeat ${example} to run it again, or --skip ${example} if its work is done.`,
    ].join('\n'),
  );
}
