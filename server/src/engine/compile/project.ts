import type { Disposition } from '@millrace/shared/document';
import { type Assignment, errorColumnKinds, type Rejects, type Scalar } from '@millrace/shared/plan';
import type { Component, Flow } from '../flow.ts';
import { carrierOf, compileScalars } from '../scalars/index.ts';
import { quoteText } from '../sql.ts';
import { complaintField, complaintSql, type Objection } from './complaint.ts';
import { Sheet } from './sheet.ts';
import { Slice } from './slice.ts';

/** DuckDB's planning time grows faster than a statement's depth, so a long chain is staged in pieces. */
const deepestSheet = 60;

type Compiled = ReturnType<typeof compileScalars>['results'][number];

/** The rows that an operator kept, and those that it redirected with the column that says why. */
export interface Outcome {
  readonly rows: Slice;
  readonly redirected?: { readonly rows: Slice; readonly complaint: string };
}

function defineScalars(flow: Flow, input: Slice, scalars: Scalar[], isHopeful = false): readonly Compiled[] {
  const { layers, results } = compileScalars(scalars, {
    column: (id) => input.column(id).name,
    variables: flow.variables,
    now: flow.now,
    prefix: `${flow.names.mint('step')}_`,
  });
  for (const { name, sql, hopeful } of layers.flat()) {
    input.sheet.define(sql, name);
    if (isHopeful && hopeful) input.sheet.hope(name, hopeful);
  }
  return results;
}

/** Fails the run or redirects a row, wherever the objection for that disposition holds. */
export function dispose(input: Slice, { fail, redirect }: Partial<Record<Disposition, Objection>>): Outcome {
  const { sheet, where } = input;
  const among = (when: string): string => (where ? `${when} AND ${where}` : when);
  if (fail) sheet.failOn({ ...fail, when: among(fail.when) });
  if (!redirect) return { rows: input };
  const complaint = sheet.pin(sheet.define(`CASE WHEN ${among(redirect.when)} THEN ${redirect.complaint} END`));
  const redirected = input.filter(`${complaint} IS NOT NULL`);
  sheet.expectFew(redirected.where);
  return { rows: input.filter(`${complaint} IS NULL`), redirected: { rows: redirected, complaint } };
}

function casesOf(component: Component, { guard }: Assignment, { faults }: Compiled): Case[] {
  return faults.map(({ mark, kind, reason, offending }) => ({
    mark,
    disposition: (kind === 'truncation' ? guard?.onTruncation : guard?.onError) ?? 'fail',
    complaint: complaintSql(component, guard?.column, {
      code: String(guard?.codes[kind] ?? 0),
      value: offending,
      reason: quoteText(reason),
    }),
  }));
}

interface Case {
  readonly mark: number;
  readonly disposition: Disposition;
  readonly complaint: string;
}

/** The first mark that is not ignored decides a row's fate. */
function judge(input: Slice, checks: readonly { mark: string; faults: readonly Case[] }[]): Outcome {
  const marks = checks.flatMap(({ mark, faults }) => {
    const heeded = faults.filter(({ disposition }) => disposition !== 'ignore');
    if (heeded.length === faults.length) return [mark];
    return heeded.length === 0
      ? []
      : [`CASE WHEN (${mark}) IN (${heeded.map((fault) => fault.mark)}) THEN ${mark} END`];
  });
  if (marks.length === 0) return { rows: input };
  // `least` takes no time over constant NULLs, which COALESCE walks through row by row.
  const anyMark = input.sheet.define(marks.length === 1 ? marks.join() : `least(${marks.join(', ')})`);
  const objectionFor = (wanted: Disposition): Objection | undefined => {
    const cases = checks
      .flatMap(({ faults }) => faults.filter(({ disposition }) => disposition === wanted))
      .map(({ mark, complaint }) => `WHEN ${mark} THEN ${complaint}`);
    if (cases.length === 0) return undefined;
    const first =
      marks.length === 1
        ? anyMark
        : input.sheet.define(`CASE WHEN ${anyMark} IS NOT NULL THEN COALESCE(${marks.join(', ')}) END`);
    return { when: `${anyMark} IS NOT NULL`, complaint: `CASE ${first} ${cases.join(' ')} END` };
  };
  return dispose(input, { fail: objectionFor('fail'), redirect: objectionFor('redirect') });
}

const expectsNoFailure = ({ guard }: Assignment): boolean =>
  !guard || (guard.onError === 'fail' && guard.onTruncation === 'fail');

function restage(flow: Flow, component: Component, input: Slice): Slice {
  const { ordinal, origin, inOrder } = input.sheet;
  const sheet = new Sheet(flow, { component, activity: 'Transforming', base: input.select, ordinal, origin, inOrder });
  return new Slice(sheet, input.columns);
}

export function project(flow: Flow, component: Component, from: Slice, assignments: readonly Assignment[]): Outcome {
  const computes = assignments.some(({ value }) => value.op !== 'column');
  const input = computes && from.sheet.depth > deepestSheet ? restage(flow, component, from) : from;
  const { sheet } = input;
  const results = defineScalars(
    flow,
    input,
    assignments.map(({ value }) => value),
    assignments.every(expectsNoFailure),
  );
  const compiled = assignments.map((assignment, index) => ({ assignment, result: results[index] as Compiled }));

  const checks = compiled.flatMap(({ assignment, result }) =>
    result.mark === undefined ? [] : { mark: result.mark, faults: casesOf(component, assignment, result) },
  );
  const { rows, redirected } = judge(input, checks);
  const assigned = compiled.map(({ assignment: { id, value, guard }, result }) => {
    const name = sheet.define(guard?.onError === 'ignore' ? result.value : result.unguarded);
    // A value that is checked is computed for every row anyway.
    return [id, { name: result.mark ? sheet.pin(name) : sheet.pinIfDeep(name), type: value.type }] as const;
  });
  return { rows: rows.with(assigned), redirected };
}

const isNeverNull = (scalar: Scalar): boolean =>
  scalar.op === 'unary' ? isNeverNull(scalar.operand) : scalar.op === 'call' && scalar.name === 'ISNULL';

export function filter(flow: Flow, input: Slice, where: Scalar): Slice {
  const [condition] = defineScalars(flow, input, [where]) as [Compiled];
  return input.filter(isNeverNull(where) ? condition.value : `(${condition.value}) IS TRUE`);
}

/** `incoming` has the columns that the rows came in with. */
export function rejects({ errorColumns }: Rejects, { redirected }: Outcome, incoming: Slice): Slice {
  const { rows: rejected, complaint } = redirected ?? {
    rows: new Slice(incoming.sheet, incoming.columns, incoming.sheet.define('FALSE')),
    complaint: 'CAST(NULL AS VARCHAR)',
  };
  return rejected.with(
    errorColumnKinds.map(({ key, type }) => {
      const name = rejected.sheet.define(`CAST(${complaintField(complaint, key)} AS ${carrierOf(type)})`);
      return [errorColumns[key], { name, type }];
    }),
  );
}
