import { dirname } from 'node:path';
import { formatTableName, type Subject, type TableName } from '@millrace/shared/metadata';
import type { Command, Relation, Write } from '@millrace/shared/plan';
import type { Value } from '@millrace/shared/types';
import { counted } from '@millrace/shared/wording';
import type { Rejection, RowsRequest } from '../../connectors/connector.ts';
import { explainFullDisk } from '../../disk/full-disk.ts';
import { formatOf, requireOwnKind, targetPathOf } from '../../formats/index.ts';
import { rowStreamOf } from '../../rows/row-stream.ts';
import { messageOf, UserError } from '../../user-error.ts';
import type { Complaint } from '../compile/complaint.ts';
import { dispose, type Outcome } from '../compile/project.ts';
import type { Slice } from '../compile/slice.ts';
import { type Flow, FlowError } from '../flow.ts';
import { boundFields, prepareLocating, prepareSending } from './exchange.ts';
import { Replies } from './replies.ts';

type Effect = Relation & (Write | Command);

function writeFile(flow: Flow, relation: Effect, { format, layout }: Subject & { kind: 'file' }, input: Slice): void {
  const { component, connection, fields, bindings } = relation;
  const onGuarded = (rows: number): void => {
    const text = `It put ' before text in ${counted(rows, 'row')}, which a spreadsheet would run as a formula. To write it as it is, turn off Guard against formulas.`;
    flow.observer.message({ severity: 'warning', component, text });
  };
  flow.stages.push({
    component,
    activity: 'Writing',
    prepare() {
      const select = input.selectText(fields.map((_, index) => bindings.find(({ field }) => field === index)?.id));
      return async () => {
        const { access, workbench, transaction } = flow;
        const path = targetPathOf(connection, access);
        try {
          await requireOwnKind(path, { format, layout });
          const tempPath = await transaction.reserveFile(path);
          await (await formatOf(format)).write({ path, tempPath, layout, fields, select, workbench, onGuarded });
        } catch (error) {
          // DuckDB names the file that it could not write, which may be working data.
          throw messageOf(error).includes(workbench.scratch.folder) ? error : explainFullDisk(error, dirname(path));
        }
      };
    },
  });
}

/** With a commit size, a load saves some of its rows whatever becomes of the flow. */
function load(flow: Flow, relation: Relation & Write, table: TableName, request: RowsRequest): Promise<Rejection[]> {
  const { component, connection, timeout, options = {} } = relation;
  const target = formatTableName(table);
  const onSkipped = (rows: number): void => flow.observer.leftOut({ component, kind: 'present', rows });
  const onRounded = (column: string, values: number): void => {
    const text = `SQL Server rounded ${counted(values, 'value')} of ${column} in ${target}, since a datetime counts in 300ths of a second and a smalldatetime in minutes. To keep them as they are, make the column a datetime2.`;
    flow.observer.message({ severity: 'warning', component, text });
  };
  return flow.transaction.write(connection, { target, timeout }, (session) => {
    const loading = (): Promise<Rejection[]> =>
      session.load({ ...request, timeout, table, options, onSkipped, onRounded });
    if (session.spanning) flow.observer.enlisted?.(component, session.spanning.id);
    if (!options.commitSize || session.spanning) return loading();
    const { commits } = session;
    const part = `the first rows of ${target} in ${connection.name}`;
    return flow.observer.saving(part, loading, () => session.commits > commits);
  });
}

async function submit(flow: Flow, relation: Effect, request: RowsRequest): Promise<Rejection[]> {
  const { component, connection, subject, timeout } = relation;
  if (relation.op === 'write' && subject.kind === 'table') return load(flow, relation, subject.table, request);
  if (relation.op !== 'command' || !('sql' in subject))
    throw new UserError(`Rows cannot be sent to a ${subject.kind}.`);
  return flow.transaction.write(connection, { target: `the work of ${component.name}`, timeout }, (session) =>
    session.runForEachRow({ ...request, timeout, sql: subject.sql }),
  );
}

/** The offending value of each rejected row for which the database named a column, by the row's place. */
async function offendingValues(rejections: Rejection[], { rows, columns }: RowsRequest): Promise<Map<number, Value>> {
  const blamed = new Map(rejections.flatMap(({ row, column }) => (column === undefined ? [] : [[row, column]])));
  const values = new Map<number, Value>();
  let place = 0;
  for await (const batch of blamed.size > 0 ? rows.batches() : []) {
    for (const row of batch) {
      const column = blamed.get(place);
      if (column !== undefined) values.set(place, row[columns.findIndex(({ name }) => name === column)] ?? null);
      place++;
    }
    if (values.size === blamed.size) break;
  }
  return values;
}

function writeDatabase(flow: Flow, relation: Effect, input: Slice): Outcome {
  const { component, bindings, guard } = relation;
  const disposition = guard?.onError ?? 'fail';
  const columns = boundFields(relation);
  const ids = bindings.map(({ id }) => id);
  const replies = disposition === 'fail' ? undefined : new Replies(flow, 1);

  flow.stages.push({
    component,
    activity: relation.op === 'write' ? 'Loading' : 'Running its statement',
    prepare() {
      const [send, locate] = [prepareSending(flow, input, ids), prepareLocating(flow, input)];
      return async () => {
        const request: RowsRequest = { columns, rows: await send(), onRejection: replies ? 'continue' : 'stop' };
        const rejections = await submit(flow, relation, request);
        const values = await offendingValues(rejections, request);
        const complaints = rejections.map(({ row, code, reason, column }): { row: number; complaint: Complaint } => ({
          row,
          complaint: { component, code, reason, column: 0, columnName: column ?? null, value: values.get(row) ?? null },
        }));
        const [first] = complaints;
        if (first && !replies) throw new FlowError({ ...first.complaint, source: await locate(first.row) });
        await replies?.receive(
          rowStreamOf(complaints.map(({ row, complaint }) => [`${row}`, JSON.stringify(complaint)])),
        );
        if (first && disposition === 'ignore') {
          const text = `The database rejected ${counted(complaints.length, 'row')}, and the failure was ignored. The first: ${first.complaint.reason}`;
          flow.observer.message({ severity: 'warning', component, text });
        }
      };
    },
  });

  if (!replies) return { rows: input };
  const { rows, values, replied } = replies.attachTo(component, input);
  const [complaint = 'NULL'] = values;
  if (disposition === 'redirect') return dispose(rows, { redirect: { when: replied, complaint } });
  return { rows: relation.op === 'write' ? rows.filter(`NOT (${replied})`) : rows };
}

/** A write or a command. A preview passes the rows on as though every one had been accepted. */
export function write(flow: Flow, relation: Effect, input: Slice): Outcome {
  const { component, subject } = relation;
  if (flow.preview) {
    const text = 'A preview changes nothing, so it did not run, and rejected no row.';
    flow.observer.message({ severity: 'info', component, text });
    return { rows: input };
  }
  if (subject.kind !== 'file') return writeDatabase(flow, relation, input);
  writeFile(flow, relation, subject, input);
  return { rows: input };
}
