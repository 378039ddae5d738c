import { messageOf } from '../../user-error.ts';
import { type Component, type Flow, FlowError, type Stage } from '../flow.ts';
import { surprise } from '../scalars/index.ts';
import { type Complaint, type Objection, parseComplaint } from './complaint.ts';
import { type Select, type Step, selectList, stackLayers } from './layers.ts';

/** Steps this shallow cost less to compute again for each consumer than to store. */
const cheapDepth = 12;

/** Runs a statement that ends with the SELECT of a sheet's rows, given the words before that. See `runPending`. */
type Compute = (opening: string, proof?: Promise<void>) => Promise<void>;

export interface SheetSource {
  readonly component: Component;
  /** For the progress display: "Sorting". */
  readonly activity: string;
  readonly base: Select;
  /** Each row's place in the order. Left out, the base comes in order, and the table's `rowid` serves. */
  readonly ordinal?: string;
  /** With `ordinal`: the base happens to come in that order. */
  readonly inOrder?: boolean;
  /** Each row's source row, as a number that `Origins` can explain. Left out, the rows start here. */
  readonly origin?: string;
  /** Says where one of the rows that start here came from. */
  readonly locate?: (row: number, exactly: boolean) => Promise<string>;
  /** The sheet whose rows the base passes on, one for one and unchanged, with more columns. */
  readonly widens?: Sheet;
  /** Creates the table, where one statement will not do. */
  readonly fill?: (table: string, compute: Compute) => Promise<void>;
}

/**
 * One fused SQL stage: base rows, and every value that is computed row by row on top of them. A filter drops no
 * row here but sets a flag, so all branches of a split share one statement, one table and one pass to count them.
 *
 * A pinned step is computed when the sheet is staged. The others wait for the consumer that wants them, and are
 * computed after its filter.
 */
export class Sheet implements Stage {
  readonly component: Component;
  readonly activity: string;
  readonly ordinal: string;
  readonly origin: string;
  readonly inOrder: boolean;
  readonly #flow: Flow;
  readonly #source: SheetSource;
  readonly #table: string;
  readonly #steps = new Map<string, Step & { readonly depth: number }>();
  readonly #hopes = new Map<string, Step>();
  readonly #pinned = new Set<string>();
  /** The flag of the only rows for which a column is read, if there is one. */
  readonly #stored = new Map<string, string | undefined>();
  readonly #rareFlags = new Set<string | undefined>();
  readonly #counters: { readonly where?: string; readonly report: (rows: number) => void }[] = [];
  #failure: string | undefined;
  #depth = 0;

  constructor(flow: Flow, source: SheetSource) {
    this.#flow = flow;
    this.#source = source;
    this.#table = flow.names.mint('sheet');
    this.component = source.component;
    this.activity = source.activity;
    this.inOrder = source.inOrder ?? source.ordinal === undefined;
    this.ordinal = source.ordinal ?? flow.names.mint('ordinal');
    const locate = source.locate ?? (async (row) => `row ${row + 1} of ${source.component.name}`);
    this.origin = source.origin ?? this.define(flow.origins.add(this.ordinal, locate));
    if (source.widens) this.#inheritLateSteps(source.widens);
    flow.stages.push(this);
  }

  /** The longest chain of steps. */
  get depth(): number {
    return this.#depth;
  }

  /** Gives the name of a value. */
  define(sql: string, name?: string): string {
    const { names } = this.#flow;
    if (name === undefined && names.has(sql)) return sql;
    const needs = names.within(sql);
    const depth = 1 + Math.max(0, ...needs.map((need) => this.#steps.get(need)?.depth ?? 0));
    const defined = name === undefined ? names.mint('value') : names.adopt(name);
    this.#steps.set(defined, { sql, needs, depth });
    this.#depth = Math.max(this.#depth, depth);
    return defined;
  }

  /** Gives a step a cheaper form to try first. If that throws `surprise`, the statement is run again without it. */
  hope(name: string, sql: string): void {
    this.#hopes.set(name, { sql, needs: this.#flow.names.within(sql) });
  }

  pin(name: string): string {
    const step = this.#lateStep(name);
    if (!step) return name;
    this.#pinned.add(name);
    for (const need of step.needs) this.pin(need);
    return name;
  }

  /** Pins a value that would be too much work to leave to each consumer. */
  pinIfDeep(name: string): string {
    let layer = [name];
    for (let depth = 0; depth <= cheapDepth / 2; depth++) {
      layer = [...new Set(layer.flatMap((late) => this.#lateStep(late)?.needs ?? []))];
    }
    return layer.length > 0 ? this.pin(name) : name;
  }

  /** Fails the run on the first row that gets a complaint. A row keeps its earliest. */
  failOn({ when, complaint }: Objection): void {
    const earlier = this.#failure ?? 'NULL';
    this.#failure = this.pin(
      this.define(`CASE WHEN ${when} THEN COALESCE(${earlier}, ${complaint}) ELSE ${earlier} END`),
    );
  }

  /** A column that is read only for rows with this flag is stored only for them. */
  expectFew(flag: string | undefined): void {
    this.#rareFlags.add(flag);
  }

  /** Reports the number of rows that have the flag, once the sheet has run. */
  count(where: string | undefined, report: (rows: number) => void): void {
    this.#counters.push({ where, report });
  }

  select(names: readonly string[], where?: string): string {
    if (!this.#isStaged) return stackLayers(this.#source.base, (name) => this.#steps.get(name), names, where);
    return stackLayers(this.#fromTable(where), (name) => this.#lateStep(name), names, where);
  }

  /** The same, in the rows' order. */
  selectInOrder(names: readonly string[], where?: string): string {
    if (this.inOrder) return this.select(names, where);
    const list = selectList([...new Set(names)]);
    return `SELECT ${list} FROM (${this.select([...names, this.ordinal], where)}) ORDER BY ${this.ordinal}`;
  }

  /** Declares a need for the first complaints in a column, and gives the function that fetches them. */
  firstComplaints(complaint: string, limit: number): () => Promise<(Complaint & { origin: string })[]> {
    const { workbench } = this.#flow;
    const rows = this.select([complaint, this.origin, this.ordinal]);
    const order = this.inOrder ? '' : `ORDER BY ${this.ordinal}`;
    const sql = `SELECT ${complaint}, ${this.origin} FROM (${rows}) WHERE ${complaint} IS NOT NULL ${order} LIMIT ${limit}`;
    return async () =>
      (await workbench.query(sql)).map(([text, origin]) => ({
        ...parseComplaint(String(text)),
        origin: String(origin),
      }));
  }

  prepare(): () => Promise<void> {
    const { workbench, origins } = this.#flow;
    const failure = this.#failure;
    const firstFailure = failure === undefined ? undefined : this.firstComplaints(failure, 1);
    const flags = [...new Set(this.#counters.flatMap(({ where }) => where ?? []))];
    const totals = [`count(${failure ?? 'NULL'})`, 'count(*)', ...flags.map((flag) => `count_if(${flag})`)];
    const census = `SELECT ${totals.join(', ')} FROM (${this.select(failure ? [failure, ...flags] : flags)})`;
    const fill = this.#prepareTable();

    return async () => {
      await fill?.();
      if (!failure && this.#counters.length === 0) return;
      const [[failures, all, ...flagged] = []] = await workbench.query(census);
      for (const complaint of (Number(failures) > 0 && (await firstFailure?.())) || []) {
        throw new FlowError({ ...complaint, source: await origins.locate(complaint.origin, true) });
      }
      for (const { where, report } of this.#counters) report(Number(where ? flagged[flags.indexOf(where)] : all));
    };
  }

  #prepareTable(): (() => Promise<void>) | undefined {
    if (!this.#isStaged) return undefined;
    const { workbench } = this.#flow;
    const careful = this.#selectStored({ isHopeful: false });
    let select = this.#selectStored({ isHopeful: true });
    const compute: Compute = async (opening, proof) => {
      const sql = `${opening} ${select}`;
      try {
        await (proof ? workbench.runPending(sql, proof) : workbench.run(sql));
      } catch (error) {
        if (select === careful || !messageOf(error).endsWith(surprise)) throw error;
        select = careful;
        if (this.#failure)
          await workbench.run(`ALTER TABLE IF EXISTS ${this.#table} ALTER ${this.#failure} TYPE VARCHAR`);
        await compute(opening, proof);
      }
    };
    return () => this.#source.fill?.(this.#table, compute) ?? compute(`CREATE TABLE ${this.#table} AS`);
  }

  /** A column of text is costly to store even when it is all NULL, so the hopeful form has none for failures. */
  #selectStored({ isHopeful }: { isHopeful: boolean }): string {
    const items = [...this.#stored].map(([name, flag]) => {
      if (isHopeful && name === this.#failure)
        return `CASE WHEN ${name} IS NOT NULL THEN error('${surprise}')::BOOLEAN END AS ${name}`;
      return flag && this.#rareFlags.has(flag) ? `CASE WHEN ${flag} THEN ${name} END AS ${name}` : name;
    });
    const stepOf = (name: string): Step | undefined => (isHopeful && this.#hopes.get(name)) || this.#steps.get(name);
    return `SELECT ${selectList(items)} FROM (${stackLayers(this.#source.base, stepOf, [...this.#stored.keys()])})`;
  }

  /** Probing a hash table again is cheaper than copying every row, so a light lookup on a table stays a view. */
  get #isStaged(): boolean {
    const { widens } = this.#source;
    return widens ? !widens.#isStaged || this.#depth > cheapDepth : true;
  }

  #fromTable(where: string | undefined): Select {
    return (names) => {
      const items = names.map((name) => {
        if (name === this.ordinal && this.#source.ordinal === undefined) return `rowid AS ${name}`;
        const isReadElsewhere = name === where || (this.#stored.has(name) && this.#stored.get(name) !== where);
        this.#stored.set(name, isReadElsewhere ? undefined : where);
        return name;
      });
      return `SELECT ${selectList(items)} FROM ${this.#table}`;
    };
  }

  #lateStep(name: string): Step | undefined {
    return this.#pinned.has(name) ? undefined : this.#steps.get(name);
  }

  #inheritLateSteps(parent: Sheet): void {
    for (const [name, { sql }] of parent.#steps) if (!parent.#pinned.has(name)) this.define(sql, name);
  }
}
