import type { ErrorCodes } from '@millrace/shared/plan';
import type { DataType, Value } from '@millrace/shared/types';

/** A typed value in SQL. Unless a function says otherwise, `sql` is a name or a constant, and so is free to repeat. */
export interface Term {
  readonly sql: string;
  readonly type: DataType;
  /** Set when every row has this value. */
  readonly constant?: Value;
}

export interface Step {
  readonly name: string;
  readonly sql: string;
  /** Cheaper SQL with the same result, provided that every mark is computed and none of them throws `surprise`. */
  hopeful?: string;
}

/** The message of a hopeful step that meets a row which needs the full rules. */
export const surprise = 'A row needs the full rules.';

export type FaultKind = keyof ErrorCodes;

export interface Fault {
  readonly mark: number;
  readonly kind: FaultKind;
  readonly reason: string;
  /** The text of the value at fault, as SQL. */
  readonly offending?: string;
}

export type Failure = Omit<Fault, 'mark'>;

/** Marks rise in order of evaluation and truncations start here, so the least mark is the one to report. */
export const firstTruncationMark = 1_000_000;

export const nullIfAny = (conditions: readonly string[], otherwise: string): string =>
  `CASE ${conditions.map((condition) => `WHEN ${condition} THEN NULL`).join(' ')} ELSE ${otherwise} END`;

function localName(locals: Step[], sql: string): string {
  if (locals.some(({ name }) => name === sql)) return sql;
  const name = `local${locals.length}`;
  locals.push({ name, sql });
  return name;
}

/**
 * Collects the steps and failures of some scalars. Every step runs on every row, even on a branch that is not
 * chosen, so none may throw, and each must stay within the range of its type.
 */
export class Steps {
  readonly layers: Step[][] = [];
  readonly faults: Fault[] = [];
  /** The moment that GETDATE and "today" stand for. */
  readonly now: Date;
  readonly #prefix: string;
  readonly #namePattern: RegExp;
  readonly #nameOfSql = new Map<string, string>();
  readonly #layerOfName = new Map<string, number>();
  #marks: string[] = [];
  /** Set while `onlyWhere` is lowering. */
  #locals?: Step[];

  constructor(prefix: string, now: Date) {
    this.now = now;
    this.#prefix = prefix;
    this.#namePattern = new RegExp(`\\b${prefix}_\\d+\\b`, 'g');
  }

  /** Declares SQL that is as cheap as a name, and so needs no step. */
  given(sql: string): string {
    this.#nameOfSql.set(sql, sql);
    return sql;
  }

  /** Computes `sql` once, in the first layer after the steps that it mentions. */
  name(sql: string): string {
    const known = this.#nameOfSql.get(sql);
    if (known) return known;
    if (this.#locals) return localName(this.#locals, sql);
    const mentioned = sql.match(this.#namePattern) ?? [];
    const layer = 1 + mentioned.reduce((last, name) => Math.max(last, this.#layerOfName.get(name) ?? -1), -1);
    const name = this.given(`${this.#prefix}_${this.#layerOfName.size}`);
    this.#nameOfSql.set(sql, name);
    this.#layerOfName.set(name, layer);
    this.layers[layer] ??= [];
    this.layers[layer].push({ name, sql });
    return name;
  }

  term(sql: string, type: DataType): Term {
    return { sql: this.name(sql), type };
  }

  /** Marks the rows where the condition is true. */
  check(condition: string, failure: Failure): void {
    this.checkCases([[condition, failure]]);
  }

  /** Marks a row with its first true condition. A case without a failure lets the row pass. */
  checkCases(cases: readonly (readonly [condition: string, failure?: Failure])[]): void {
    const branches = cases.map(([condition, failure]) => `WHEN ${condition} THEN ${this.#markOf(failure)}`);
    this.addMark(`CASE ${branches.join(' ')} END`);
  }

  /** Names a value that is NULL, although none of its operands is, exactly when it has failed. */
  attempt(sql: string, operands: readonly Term[], failure: Failure): string {
    const value = this.name(sql);
    const present = operands.map((operand) => `${operand.sql} IS NOT NULL`);
    this.check([`${value} IS NULL`, ...present].join(' AND '), failure);
    return value;
  }

  addMark(mark: string): void {
    this.#marks.push(mark);
  }

  /** Hands back the failures of `lower` as one mark, to be counted only where its value is used. */
  apart<T>(lower: () => T): { result: T; mark?: string } {
    const outer = this.#marks;
    const marks: string[] = [];
    this.#marks = marks;
    const result = lower();
    this.#marks = outer;
    return { result, mark: marks.length > 1 ? `least(${marks.join(', ')})` : marks[0] };
  }

  /** Declares that `lower` gives `usual`, and no mark, for every row that meets a shortcut. */
  hoping(shortcuts: readonly string[], usual: string, lower: () => string): string {
    if (this.#locals) return lower();
    const { result, mark = 'NULL::INTEGER' } = this.apart(lower);
    this.addMark(this.#nameHoping(mark, nullIfAny(shortcuts, `error('${surprise}')::INTEGER`)));
    return this.#nameHoping(result, usual);
  }

  /**
   * For rules that few rows need. Their steps become the parameters of nested lambdas within a single step, which
   * DuckDB skips whole for a batch where the condition never holds. The other rows get `otherwise`.
   */
  onlyWhere(condition: string, otherwise: string, lower: () => string): string {
    const locals: Step[] = [];
    this.#locals = locals;
    const { result, mark = 'NULL::INTEGER' } = this.apart(lower);
    this.#locals = undefined;
    const body = locals.reduceRight(
      (inner, { name, sql }) => `list_transform([${sql}], lambda ${name}: ${inner})[1]`,
      `{value: ${result}, mark: ${mark}}`,
    );
    const outcome = this.name(`CASE WHEN ${condition} THEN ${body} END`);
    this.addMark(`${outcome}.mark`);
    return `CASE WHEN ${condition} THEN ${outcome}.value ELSE ${otherwise} END`;
  }

  #nameHoping(sql: string, hopeful: string): string {
    const name = this.name(sql);
    const step = this.layers[this.#layerOfName.get(name) ?? -1]?.find((each) => each.name === name);
    if (step) step.hopeful = hopeful;
    return name;
  }

  #markOf(failure?: Failure): number | 'NULL' {
    if (!failure) return 'NULL';
    const mark = this.faults.length + (failure.kind === 'truncation' ? firstTruncationMark : 1);
    this.faults.push({ ...failure, mark });
    return mark;
  }
}
