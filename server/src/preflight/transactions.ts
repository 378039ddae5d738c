import { type Diagnostic, Report } from '@millrace/shared/analysis';
import { postgres } from '@millrace/shared/connections';
import type { Identity } from '../connectors/coordination.ts';
import { openSession, type Session } from '../connectors/index.ts';
import { routeOf } from '../connectors/route.ts';
import { fileIdentityOf, identityOf, isSame } from '../resources/databases.ts';
import { offersTwoPhase, orphansAmong, refusalOfSeveral } from '../resources/two-phase.ts';
import { UserError } from '../user-error.ts';
import { type Surveyed, type Writer, wholePackage, writersByOwner } from './transaction-scopes.ts';

interface Options {
  readonly isOffline?: boolean;
  readonly signal?: AbortSignal;
  /** Given where a run is due. Prepared transactions are then finished, and it hears of each. */
  onRecovered?(text: string): void;
}

interface Database {
  readonly name: string;
  readonly identity: Identity;
  readonly hasTwoPhase: boolean;
  readonly session?: Session;
}

/** A connection that cannot be used is its own task's problem. */
function leaveOut(error: unknown): undefined {
  if (!(error instanceof UserError)) throw error;
}

/** What the settings alone prove. Two names of a host may mean one server, so only the database's name counts. */
function unseen({ connection }: Writer): Database | undefined {
  const { name, kind, settings } = connection;
  if (!settings.database) return undefined;
  const identity = { database: `${kind} ${String(settings.database).toLowerCase()}`, login: '' };
  return { name, identity, hasTwoPhase: kind === postgres.kind };
}

async function databaseOf(writer: Writer, options: Options, opened: Session[]): Promise<Database | undefined> {
  const { connection, access } = writer;
  const { name } = connection;
  const file = fileIdentityOf(connection, access);
  if (file) return { name, identity: file, hasTwoPhase: false };
  if (options.isOffline) return unseen(writer);
  const session = await openSession(connection, access, { signal: options.signal });
  opened.push(session);
  const identity = await identityOf(session, connection, access);
  return { name, session, identity, hasTwoPhase: await offersTwoPhase(session) };
}

async function check(owner: string, writers: readonly Writer[], report: Report, options: Options): Promise<void> {
  const routes = new Map(writers.map((each) => [routeOf(each.connection, each.access), each]));
  if (routes.size < 2) return;
  const [databases, opened]: [Database[], Session[]] = [[], []];
  try {
    for (const writer of routes.values()) {
      const found = await databaseOf(writer, options, opened).catch(leaveOut);
      if (found && !databases.some(({ identity }) => isSame(identity, found.identity))) databases.push(found);
    }
    if (databases.length < 2) return;
    const lacking = databases.flatMap(({ name, hasTwoPhase }) => (hasTwoPhase ? [] : name));
    const names = databases.map(({ name }) => name);
    if (lacking.length > 0) return report.error('transaction-not-atomic', refusalOfSeveral(owner, names, lacking));

    const parties = databases.flatMap(({ name, session }) => (session ? { name, session } : []));
    for (const { advice, finish } of await orphansAmong(parties)) {
      if (!finish) report.error('transaction-prepared', advice);
      else if (options.onRecovered) options.onRecovered(await finish());
      else report.warning('transaction-prepared', `${advice} The next run of this package does so too.`);
    }
  } finally {
    await Promise.allSettled(opened.map((session) => session.close()));
  }
}

/** Refuses each transaction that could not be all or nothing, and sees to those that a killed run left prepared. */
export async function checkTransactions(surveyed: Surveyed, options: Options): Promise<Diagnostic[]> {
  const diagnostics: Diagnostic[] = [];
  for (const [id, writers] of await writersByOwner(surveyed)) {
    const report = new Report({ task: id === wholePackage ? undefined : id, property: 'transaction' });
    const owner = surveyed.formulas.document.tasks[id]?.name ?? 'the package';
    await check(owner, writers, report, options).catch(leaveOut);
    diagnostics.push(...report.diagnostics);
  }
  return diagnostics;
}
