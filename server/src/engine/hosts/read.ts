import { basename } from 'node:path';
import type { Subject } from '@millrace/shared/metadata';
import type { Read, Relation } from '@millrace/shared/plan';
import type { DatabaseSubject } from '../../connectors/connector.ts';
import type { FileFormat, FileReadRequest, Skipped } from '../../formats/file-format.ts';
import { checkFooter, expandPattern, formatOf, readFile, watchFiles } from '../../formats/index.ts';
import { complaintSql } from '../compile/complaint.ts';
import { dispose, type Outcome } from '../compile/project.ts';
import { Sheet } from '../compile/sheet.ts';
import { Slice } from '../compile/slice.ts';
import { constantOf } from '../constants.ts';
import type { Component, Flow } from '../flow.ts';
import { literalOf } from '../scalars/index.ts';
import { quoteText } from '../sql.ts';
import { boundFields, watched } from './exchange.ts';

type ReadRelation = Relation & Read;

/** Adds a SELECT of records to the sheet's table, and gives the number of rows that the table then has. */
type Append = (records: string, proof?: Promise<void>) => Promise<number>;

interface Reader {
  fill(append: Append): Promise<void>;
  locate(row: number, exactly: boolean): Promise<string>;
}

function databaseReader(flow: Flow, read: ReadRelation, subject: DatabaseSubject): Reader {
  return {
    async fill(append) {
      const parameters = [];
      for (const scalar of read.parameters ?? []) parameters.push(await constantOf(scalar, flow));
      const session = await flow.transaction.reader(read.connection);
      // A source that has no column mapped still has rows to count.
      const bound = read.bindings.length > 0;
      const columns = bound ? boundFields(read) : read.fields.slice(0, 1);
      const names = bound ? read.bindings.map(({ field }) => `f${field}`) : ['f0'];
      // Any limit tells the connector that this is a preview, which must leave no trace.
      const limit = flow.preview && (flow.preview.limitOf(read) ?? Number.MAX_SAFE_INTEGER);
      const rows = session.read({ subject, parameters, columns, timeout: read.timeout, limit });
      const select = await flow.workbench.receive(watched(flow, rows), names);
      await append(`SELECT *, CAST(NULL AS VARCHAR) AS raw, CAST(NULL AS VARCHAR) AS file FROM (${select})`);
    },
    locate: async (row) => `row ${row + 1} of ${read.component.name}`,
  };
}

type LineOf = (record: number) => Promise<string | null | undefined>;

/** Few runs ask for a line, so the numbers are stored only when one does. */
function linesIn({ names, workbench }: Flow, records: string): LineOf {
  const table = names.mint('lines');
  return async (record) => {
    await workbench.run(`CREATE TABLE IF NOT EXISTS ${table} AS SELECT CAST(line AS BIGINT) AS line FROM (${records})`);
    return (await workbench.query(`SELECT line FROM ${table} WHERE rowid = ${record}`))[0]?.[0];
  };
}

/** Reads one file, and puts the rows that it skips on the run's record. */
async function readAndReport(
  { observer }: Flow,
  component: Component,
  format: FileFormat,
  request: FileReadRequest,
): Promise<void> {
  let footer: Skipped['records'];
  const onSkipped = ({ kind, rows, records }: Skipped): void => {
    if (rows === 0) return;
    if (kind === 'footer') footer = records;
    const samples = records?.map(({ line, raw }) => ({
      source: `line ${line} of ${basename(request.path)}`,
      text: raw,
    }));
    observer.leftOut({ component, kind, rows, samples });
  };
  await readFile(format, { ...request, onSkipped });
  if (footer) await checkFooter(request, footer);
}

function fileReader(
  flow: Flow,
  read: ReadRelation,
  { format: formatName, layout }: Subject & { kind: 'file' },
  needsRaw: () => boolean,
): Reader {
  const { workbench } = flow;
  const { fields, preparsed = [] } = read;
  const unparsed = preparsed.map(({ field, type }) => `${literalOf(type, null)} AS p${field}`);
  const files: { path: string; firstRow: number; lineOf?: LineOf }[] = [];
  return {
    async fill(append) {
      const format = await formatOf(formatName);
      const mostRows = flow.preview?.limitOf(read);
      let rows = 0;
      const paths = await expandPattern(read.connection, flow.access);
      const requireUnchanged = await watchFiles(paths);
      for (const path of paths) {
        const limit = mostRows === undefined ? undefined : mostRows - rows;
        if (limit !== undefined && limit <= 0) break;
        const firstRow = rows;
        const stage: FileReadRequest['stage'] = async (select, { hasLines, proof } = {}) => {
          const added = [`${quoteText(path)} AS file`, ...(proof ? [] : unparsed)];
          rows = await append(`SELECT *, ${added.join(', ')} FROM (${select}\n)`, proof);
          files.push({ path, firstRow, lineOf: hasLines ? linesIn(flow, select) : undefined });
        };
        const request = { path, layout, workbench, fields, preparsed, needsRaw: needsRaw(), limit, stage };
        // A change is the true cause of whatever else went wrong.
        await readAndReport(flow, read.component, format, request).finally(() => requireUnchanged(path));
      }
    },
    async locate(row, exactly) {
      const { path = '', firstRow = 0, lineOf } = files.findLast((file) => file.firstRow <= row) ?? {};
      const format = await formatOf(formatName);
      const record = row - firstRow;
      const line =
        (await lineOf?.(record)) ??
        (exactly ? await format.lineOf?.({ path, layout, workbench, fields }, record) : undefined);
      return `${line === undefined ? `row ${record + 1}` : `line ${line}`} of ${basename(path)}`;
    },
  };
}

export function read(flow: Flow, relation: ReadRelation): Outcome {
  const { names, workbench } = flow;
  const { component, subject, guard } = relation;
  const [raw, file, fault] = [names.mint('raw'), names.mint('file'), names.mint('fault')];
  const outputs = new Map(Object.entries({ [raw]: 'raw', [file]: 'file', [fault]: 'fault' }));
  const sources = new Map([
    ...relation.bindings.map(({ id, field }) => [id, `f${field}`] as const),
    ...(relation.preparsed ?? []).map(({ id, field }) => [id, `p${field}`] as const),
  ]);
  const columns = relation.columns.map(({ id, type }) => {
    if (id === relation.rawColumn) return [id, { name: raw, type }] as const;
    if (id === relation.fileNameColumn) return [id, { name: file, type }] as const;
    const name = names.mint('field');
    outputs.set(name, String(sources.get(id)));
    return [id, { name, type }] as const;
  });

  let needsRaw = false;
  const records = names.over(() => 'FROM records', outputs);
  const sheet = new Sheet(flow, {
    component,
    activity: 'Reading',
    base(wanted) {
      needsRaw = wanted.includes(raw);
      return records(wanted);
    },
    locate: (row, exactly) => reader.locate(row, exactly),
    async fill(table, compute) {
      let verb = `CREATE TABLE ${table} AS`;
      await reader.fill(async (source, proof) => {
        await compute(`${verb} WITH records AS NOT MATERIALIZED (${source})`, proof);
        verb = `INSERT INTO ${table}`;
        return Number((await workbench.query(`SELECT count(*) FROM ${table}`))[0]?.[0]);
      });
    },
  });
  const rows = new Slice(sheet, columns);

  let reader: Reader;
  if (subject.kind !== 'file') {
    reader = databaseReader(flow, relation, subject);
    return { rows };
  }
  reader = fileReader(flow, relation, subject, () => needsRaw);
  const complaint = complaintSql(component, undefined, { code: String(guard?.codes.conversion ?? 0), reason: fault });
  return dispose(rows, { [guard?.onError ?? 'fail']: { when: `${fault} IS NOT NULL`, complaint } });
}
