import { basename } from 'node:path';
import type { FilePreview } from '@millrace/shared/api';
import { fieldParser } from '@millrace/shared/components/files';
import type { Connection, Properties } from '@millrace/shared/document';
import type { DescribedColumn } from '@millrace/shared/metadata';
import { columnValue } from '@millrace/shared/plan';
import { unboundedText } from '@millrace/shared/types';
import type { Access } from '../access.ts';
import { compileScalars, textOf } from '../engine/scalars/index.ts';
import { quoteText } from '../engine/sql.ts';
import type { Row } from '../rows/row-stream.ts';
import { describeFile, type FileSubject } from './describe.ts';
import type { FileReadRequest } from './file-format.ts';
import { expandPattern } from './paths.ts';
import { fieldName } from './records.ts';
import { formatOf } from './registry.ts';
import { withWorkbench } from './with-workbench.ts';

/** Types records with a source's own conversions. A row is its line, its first problem and its values. */
function typedRecords(records: string, fields: readonly DescribedColumn[], layout: Properties): string {
  const parse = fieldParser(layout);
  const scalars = fields.map((field, index) =>
    parse(columnValue({ id: fieldName(index), type: unboundedText }), field.type, field),
  );
  const setting = { column: (id: string) => id, variables: new Map(), now: new Date(), prefix: 'typed' };
  const { layers, results } = compileScalars(scalars, setting);
  const from = layers.reduce(
    (inner, layer) => `SELECT *, ${layer.map(({ name, sql }) => `${sql} AS ${name}`).join(', ')} FROM (${inner})`,
    records,
  );
  const problems: string[] = [];
  const values = results.map(({ value, mark, faults }, index) => {
    const { name, type } = fields[index] as DescribedColumn;
    if (!mark) return textOf(value, type);
    const reasons = faults.map((fault) => `WHEN ${fault.mark} THEN ${quoteText(fault.reason)}`).join(' ');
    problems.push(
      `${quoteText(`${name} is "`)} || left(${fieldName(index)}, 60) || '". ' || CASE ${mark} ${reasons} END`,
    );
    return `CASE WHEN ${mark} IS NULL THEN ${textOf(value, type)} ELSE ${fieldName(index)} END`;
  });
  return `SELECT line, coalesce(${['fault', ...problems].join(', ')}), ${values.join(', ')} FROM (${from})`;
}

/** The first rows as a source would read them. Unlike a run, it goes on past a bad row, and says what is wrong. */
export async function previewFile(
  connection: Connection,
  subject: FileSubject,
  access: Access,
  count: number,
): Promise<FilePreview> {
  const description = await describeFile(connection, subject, access);
  const [format, paths] = await Promise.all([formatOf(subject.format), expandPattern(connection, access)]);
  const [fields, layout] = [description.columns, { ...subject.layout, ...description.properties }];
  const preview: FilePreview = { description, rows: [], problems: [] };

  function add(path: string, [line, problem, ...values]: Row): void {
    const row = preview.rows.push(values) - 1;
    const place = line ? `line ${line}` : `row ${row + 1}`;
    if (problem) preview.problems.push({ row, message: `${basename(path)}, ${place}: ${problem}` });
  }
  await withWorkbench(async (workbench) => {
    for (const path of paths) {
      const limit = count - preview.rows.length;
      if (limit <= 0 || fields.length === 0) return;
      const stage: FileReadRequest['stage'] = async (select, options) => {
        const records = options?.hasLines ? select : `SELECT *, NULL AS line FROM (${select})`;
        for (const row of await workbench.query(typedRecords(records, fields, layout))) add(path, row);
      };
      await format.read({ path, layout, fields, workbench, needsRaw: false, limit, stage });
    }
  });
  return preview;
}
