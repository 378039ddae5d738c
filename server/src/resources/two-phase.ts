import { listOf } from '@millrace/shared/wording';
import type { TwoPhase } from '../connectors/coordination.ts';
import type { Session } from '../connectors/index.ts';
import { isOfUnknownOutcome, UnknownOutcome } from '../connectors/outcome.ts';
import type { Fate } from '../connectors/sharing.ts';
import { messageOf, UserError } from '../user-error.ts';

/** A session in one of several databases that commit together. */
export interface Party {
  /** Its connection's. */
  readonly name: string;
  readonly session: Session;
}

type Outcome = Exclude<Fate, 'open'>;

export const offersTwoPhase = async ({ twoPhase, ask }: Session): Promise<boolean> =>
  Boolean(await twoPhase?.isOffered(ask));

export const refusalOfSeveral = (owner: string, names: readonly string[], lacking: readonly string[]): string =>
  `The transaction of ${owner} would write to ${listOf([...names])}, which are different databases or logins, and there is no two-phase commit on ${listOf([...lacking])}. Only PostgreSQL offers it, with max_prepared_transactions above 0. Give each database a transaction of its own, or set the tasks of all but one to Not supported.`;

/** A prepared transaction's name says which other transaction decides its fate, so that any later run can finish it. */
const preparedName = (id: string, place: number, decider: string): string => `millrace ${id} ${place} ${decider}`;
const deciderIn = (name: string): string | undefined => /^millrace \S+ \d+ ([\d.]+\/\d+)$/.exec(name)?.[1];

const twoPhaseOf = ({ session }: Party): TwoPhase => session.twoPhase as TwoPhase;

function byHand(party: Party, name: string, outcome?: Outcome): string {
  const { finishSql } = twoPhaseOf(party);
  const advice = outcome
    ? `Run ${finishSql(name, outcome)} there.`
    : `If its other databases have their changes, run ${finishSql(name, 'committed')} there, and otherwise ${finishSql(name, 'rolledBack')}.`;
  return `${party.name} has a prepared transaction of Millrace's that still holds its locks. ${advice}`;
}

/**
 * Prepares all but the first, whose ordinary commit is then the decision, and the only record of it that is needed.
 * `reopen` gives a new session for a party that has lost its own.
 */
export async function commitTogether<Each extends Party>(
  id: string,
  [decider, ...others]: readonly [Each, ...Each[]],
  reopen: (party: Each) => Promise<Session>,
): Promise<void> {
  const reference = await twoPhaseOf(decider).reference(decider.session.ask);
  const prepared = new Map<Each, string>();

  async function finish(party: Each, name: string, outcome: Outcome): Promise<void> {
    const { finishSql, prepared } = twoPhaseOf(party);
    await party.session.execute(finishSql(name, outcome)).catch(async () => {
      await party.session.close();
      const session = await reopen(party);
      try {
        if ((await prepared(session.ask)).includes(name)) await session.execute(finishSql(name, outcome));
      } finally {
        await session.close();
      }
    });
  }

  /** Gives a sentence for each that is left. */
  async function finishAll(outcome: Outcome): Promise<string[]> {
    const left: string[] = [];
    for (const [party, name] of prepared)
      await finish(party, name, outcome).catch(() => left.push(byHand(party, name, outcome)));
    return left;
  }

  try {
    for (const [place, party] of others.entries()) {
      const name = preparedName(id, place, reference);
      prepared.set(party, name);
      await party.session.execute(twoPhaseOf(party).prepareSql(name));
    }
    await decider.session.commit();
  } catch (cause) {
    if (!isOfUnknownOutcome(cause))
      throw new UserError([messageOf(cause), ...(await finishAll('rolledBack'))].join(' '), { cause });
    const left = [...prepared].map(([party, name]) => byHand(party, name));
    throw new UnknownOutcome([messageOf(cause), ...left].join(' '));
  }
  const left = await finishAll('committed');
  if (left.length > 0) throw new UnknownOutcome([`${decider.name} has committed.`, ...left].join(' '));
}

/** A transaction that a run left prepared when it was cut off. */
export interface Orphan {
  /** Says what to do about it. */
  readonly advice: string;
  /** Absent where none of the parties knows how it was decided. It gives a line for the log. */
  finish?(): Promise<string>;
}

/** One whose decider is still open belongs to a run that is committing now. */
export async function orphansAmong(all: readonly Party[]): Promise<Orphan[]> {
  const parties = all.filter(({ session }) => session.twoPhase);
  const orphans = new Map<string, Orphan>();
  for (const party of parties) {
    const { session } = party;
    const { prepared, finishSql } = twoPhaseOf(party);
    for (const name of await prepared(session.ask)) {
      const reference = deciderIn(name);
      if (!reference) continue;
      let fate: Fate | undefined;
      for (const other of parties) fate ??= await twoPhaseOf(other).outcomeOf(other.session.ask, reference);
      if (fate === 'open') continue;
      const outcome = fate;
      const finish = async (known: Outcome): Promise<string> => {
        await session.execute(finishSql(name, known)).catch(async (error: unknown) => {
          if ((await prepared(session.ask)).includes(name)) throw error;
        });
        const verb = known === 'committed' ? 'committed' : 'rolled back';
        return `An earlier run left a prepared transaction in ${party.name}. It has been ${verb}, as it was in the other databases.`;
      };
      orphans.set(name, { advice: byHand(party, name, outcome), finish: outcome && (() => finish(outcome)) });
    }
  }
  return [...orphans.values()];
}
