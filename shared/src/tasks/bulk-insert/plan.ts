import { cast } from '../../components/casting.ts';
import { codes } from '../../components/database/common.ts';
import { parserWith } from '../../components/files/parse-field.ts';
import { loadOptionsSchema } from '../../connections/index.ts';
import type { Connection } from '../../document/index.ts';
import { type DescribedColumn, type TableName, takesNamesake } from '../../metadata/index.ts';
import { convert, type FlowPlan, type Guard, PlanBuilder, type Relation } from '../../plan/index.ts';
import { unboundedText } from '../../types/index.ts';
import type { BulkInsertProperties } from './index.ts';

export interface Load {
  /** The task, which stands for every component of the plan. */
  readonly component: Relation['component'];
  readonly file: Connection;
  readonly connection: Connection;
  readonly table: TableName;
  readonly columns: readonly DescribedColumn[];
}

const layoutOf = ({ delimiter, qualifier, encoding, rowDelimiter, firstRow }: BulkInsertProperties) => ({
  delimiter,
  qualifier,
  encoding,
  rowDelimiter,
  skipRows: Math.max(firstRow - 1, 0),
  header: false,
  skipBlankRows: false,
  mayBeEmpty: true,
  // With no qualifier, BULK INSERT reads the last column up to the end of the row.
  surplusInLastColumn: qualifier === '',
});

/** The data flow that does a Bulk Insert's work. A row of the file has a value for every column, stored or not. */
export function planBulkInsert(load: Load, properties: BulkInsertProperties): FlowPlan {
  const { component, file, connection, table, columns } = load;
  const { conversion, maxBadRows, batchSize } = properties;
  const stored = columns.flatMap((column, field) =>
    takesNamesake(column, { keepIdentity: properties.keepIdentity })
      ? { id: `${component.id}.${field}`, field, column }
      : [],
  );
  const bindings = stored.map(({ id, field }) => ({ id, field }));
  const disposition = maxBadRows > 0 ? 'redirect' : 'fail';
  const guard: Guard = { onError: disposition, onTruncation: disposition, codes };
  const parse = parserWith(
    conversion === 'cast' ? (text, type) => cast(text, type, { excessDecimals: 'round' }) : convert,
  );

  const relations: Relation[] = [];
  const text = new PlanBuilder(component, relations).add(
    {
      op: 'read',
      connectionId: properties.file,
      connection: file,
      subject: { kind: 'file', format: 'flatFile', layout: layoutOf(properties) },
      fields: columns.map(({ name }) => ({ name, type: unboundedText })),
      bindings,
      guard,
    },
    bindings.map(({ id }) => ({ id, type: unboundedText })),
  );
  const typed = text.project(
    stored.map(({ id, field, column }) => ({
      id,
      value: parse(text.column(id), column.type, {}),
      guard: { ...guard, column: { name: column.name, number: field + 1 } },
    })),
  );
  typed.write({
    connectionId: '',
    connection,
    subject: { kind: 'table', table },
    fields: columns,
    bindings,
    options: { ...loadOptionsSchema.parse(properties), commitSize: batchSize, conversion },
    guard,
  });
  return { relations, paths: new Map(), outputs: new Map() };
}
