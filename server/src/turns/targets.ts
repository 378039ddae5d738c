import { cache, sqlite } from '@millrace/shared/connections';
import { formatTableName, type Question, type TableName } from '@millrace/shared/metadata';
import type { Access } from '../access.ts';
import { routeOf } from '../connectors/route.ts';
import type { Claim, Claimant } from './claim.ts';
import { claimOnFile } from './file-claim.ts';
import { TableClaim } from './table-claim.ts';

/** What a component changes. */
export interface Target extends Question {
  readonly access: Access;
  /** It only adds rows, which two transactions of one run can do side by side. */
  readonly onlyAppends?: boolean;
  /** Hears why it cannot be locked. It throws, unless the run is to go on without the lock. */
  onFailure(error: unknown): void;
}

/** Gathers targets into one claim for each file and each database. Whoever makes it closes `all`. */
export class Claims {
  /** Each with the first target that needed it. */
  readonly all = new Map<Claim, Target>();
  /** Those of the locks that stand for each target, new or held. */
  readonly keys = new Map<Target, readonly string[]>();
  readonly #claimant: Claimant;
  readonly #held: readonly Claim[];
  readonly #keys: Set<string>;
  readonly #databases = new Map<string, Promise<TableClaim | undefined>>();

  /** What the claims in `held` have locked is left out. */
  constructor(claimant: Claimant, held: readonly Claim[]) {
    this.#claimant = claimant;
    this.#held = held;
    this.#keys = new Set(held.flatMap(({ keys }) => keys));
  }

  async gather(targets: readonly Target[]): Promise<void> {
    for (const target of targets) this.keys.set(target, (await this.#add(target).catch(target.onFailure)) ?? []);
    for (const claim of this.all.keys()) {
      if (claim.keys.length > 0) continue;
      this.all.delete(claim);
      await claim.close();
    }
  }

  async #add(target: Target): Promise<readonly string[] | undefined> {
    const { connection, subject, access } = target;
    const path = String(connection.settings.path ?? '');
    // Such a cache belongs to its run alone.
    if (connection.kind === cache.kind && path === '') return undefined;
    // SQLite has one writer for the whole database, so its lock is the file's.
    if (subject.kind === 'file' || connection.kind === sqlite.kind) {
      const claim = claimOnFile(access.resolvePath(connection, path), this.#claimant);
      if (claim.keys.every((key) => this.#isNew(key))) this.all.set(claim, target);
      return claim.keys;
    }
    return subject.kind === 'table' ? this.#addTable(target, subject.table) : undefined;
  }

  async #addTable(target: Target, table: TableName): Promise<readonly string[] | undefined> {
    const route = routeOf(target.connection, target.access);
    const known = this.#held
      .map((claim) => (claim instanceof TableClaim ? claim.keysFor(route, table) : undefined))
      .find((keys) => keys?.every((key) => this.#keys.has(key)));
    if (known) return known;
    const opening = this.#databases.get(route) ?? this.#open(target, route);
    this.#databases.set(route, opening);
    const claim = await opening;
    return claim?.add(table, `${formatTableName(table)} in ${target.connection.name}`, (key) => this.#isNew(key));
  }

  async #open(target: Target, route: string): Promise<TableClaim | undefined> {
    const { openSession } = await import('../connectors/index.ts');
    const session = await openSession(target.connection, target.access, { signal: this.#claimant.signal });
    if (!session.locking) return void (await session.close());
    const claim = new TableClaim(session, session.locking, route, this.#claimant);
    this.all.set(claim, target);
    return claim;
  }

  #isNew(key: string): boolean {
    return !this.#keys.has(key) && Boolean(this.#keys.add(key));
  }
}
