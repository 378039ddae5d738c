import type { Connection } from '@millrace/shared/document';
import { formatTableName } from '@millrace/shared/metadata';
import type { FlowPlan, Relation } from '@millrace/shared/plan';
import { type BulkInsertProperties, bulkInsert, inDatabase, planBulkInsert } from '@millrace/shared/tasks';
import { counted } from '@millrace/shared/wording';
import { cancellable } from '../connectors/index.ts';
import { type Component, type Fault, FlowError } from '../engine/flow.ts';
import type { Emitter } from '../events/emitter.ts';
import { withFirstLines } from '../formats/flat/first-lines.ts';
import { FlowReporter } from './flow-reporter.ts';
import { runPlan } from './run-plan.ts';
import { defineRunner, type TaskContext } from './runner.ts';

type Context = TaskContext<BulkInsertProperties>;

/** The reader's advice on a row of the wrong shape names a Flat File Source's settings. */
const inOwnTerms = ({ reason, ...fault }: Fault): Fault => ({
  ...fault,
  reason: reason.replace(
    / Mend it, turn on .*/,
    ' It needs one for each column of the table. Check Delimiter and Last row.',
  ),
});

/** Counts the rows that are loaded and those that are bad, and stops the load at one bad row too many. */
class LoadReporter extends FlowReporter {
  loaded = 0;
  badRows = 0;
  readonly faults: string[] = [];

  constructor(
    emit: Emitter,
    plan: FlowPlan,
    private readonly maxBadRows: number,
  ) {
    super(emit, plan);
  }

  override counted(relation: Relation, rows: number): void {
    super.counted(relation, rows);
    this.loaded = rows;
  }

  override redirected(component: Component, rows: number, first: readonly Fault[]): void {
    this.badRows += rows;
    this.faults.push(...first.slice(0, 3).map((fault) => describeFault(inOwnTerms(fault))));
    if (this.badRows <= this.maxBadRows) return;
    const reason = `It allows ${counted(this.maxBadRows, 'bad row')}, and found ${this.badRows}. ${this.faults.join(' ')}`;
    throw new FlowError({ component, reason });
  }

  /** The engine's only message here is of an error output, which this task does not have. */
  override message(): void {}
}

const describeFault = ({ source, columnName, reason }: Fault): string =>
  `On ${[source, columnName && `column ${columnName}`].filter(Boolean).join(', ')}: ${reason}`;

async function load(context: Context, file: Connection): Promise<string> {
  const { id, task, properties, resources, emit, signal } = context;
  const { table = { name: '' }, database, maxBadRows } = properties;
  const connection = inDatabase(resources.connection(), database);
  const { columns } = await resources.withSession(
    connection,
    (session) => cancellable(session, signal, () => session.describe({ kind: 'table', table })),
    { purpose: 'describe' },
  );
  const plan = planBulkInsert({ component: { id, name: task.name }, file, connection, table, columns }, properties);
  const reporter = new LoadReporter(emit, plan, maxBadRows);
  await runPlan(context, plan, reporter, new Map()).catch((error: unknown) => {
    reporter.failed(error);
    throw error instanceof FlowError ? new FlowError(inOwnTerms(error.fault), { cause: error.cause }) : error;
  });
  reporter.committed({ [id]: task });
  if (reporter.badRows > 0)
    emit.warning(`${task.name} left out ${counted(reporter.badRows, 'bad row')}. ${reporter.faults.join(' ')}`);
  return `${counted(reporter.loaded, 'row')} into ${formatTableName(table)}`;
}

export const bulkInsertRunner = defineRunner(bulkInsert, async (context) => {
  const { properties, resources } = context;
  const file = resources.connection(properties.file);
  if (properties.lastRow === 0) return load(context, file);
  // What follows the last row may be anything, so the reader gets a copy of the file that ends there.
  return withFirstLines(file, resources.access, properties, (copy, access) =>
    load({ ...context, resources: { ...resources, access }, properties: { ...properties, encoding: 'utf-8' } }, copy),
  );
});
