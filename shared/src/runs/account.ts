import { listOf } from '../wording/index.ts';
import type { Run } from './record.ts';

/** What a run that did not succeed has changed. It is empty if there is nothing to tell. */
export const accountOf = ({ saved, inDoubt }: Run): string =>
  [
    ...(saved.length > 0 ? [`It had saved ${listOf(saved, 10)}.`] : []),
    ...(inDoubt.length > 0 ? [`It may have saved ${listOf(inDoubt, 10)}, so look before you run it again.`] : []),
  ].join(' ');

/** The same for a run that was stopped from outside, where it matters as much what did not happen. */
export function accountOfStopped(run: Run): string {
  const account = accountOf(run);
  return account ? `${account} Nothing else was saved.` : 'Nothing was saved.';
}
