import type { ExternalColumn } from '../../document/index.ts';
import { familyOf } from '../../types/index.ts';
import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { multiline } from '../flow/properties.ts';
import { nameFor, type Settings } from '../settings.ts';
import { assign } from '../xml/element.ts';
import { bracketed, requireDatabase } from './database.ts';
import { asInSql, bracket, type Reference, refuseReference, tableIn } from './reference.ts';

interface Dimension extends Reference {
  readonly currentColumn?: string;
  readonly currentValue: string;
  readonly inferredMemberIndicator?: string;
  readonly failOnFixedAttributeChange: boolean;
  readonly failOnLookupFailure: boolean;
}

const columnTypes = { key: 1, changing: 2, historical: 3, fixed: 4 };
const outputs = [
  'Unchanged',
  'New',
  'Fixed Attribute',
  'Changing Attribute Updates',
  'Historical Attribute Inserts',
  'Inferred Member Updates',
];

/** A test of one column becomes the marker of current rows. Any other condition goes into the query. */
function readDimension(reader: ComponentReader, columns: readonly ExternalColumn[]): Settings {
  const [sql, condition] = [reader.text('SqlCommand') ?? '', reader.text('CurrentRowWhere')?.trim()];
  const [, currentColumn = '', value] =
    /^\[([^\]]+)\]\s*(?:IS NULL|=\s*'((?:[^']|'')+)')$/i.exec(condition ?? '') ?? [];
  if (condition && !columns.some(({ name }) => name === currentColumn))
    return { accessMode: 'sql', sql: `${sql} WHERE ${condition}` };
  const table = tableIn(sql);
  return {
    ...(table ? { accessMode: 'table', table: { ...table } } : { accessMode: 'sql', sql }),
    ...(condition && { currentColumn, currentValue: value?.replaceAll("''", "'") }),
  };
}

/** SSIS adds a WHERE of its own to the query, so the query's own goes into the condition. */
function queryOf(
  writer: ComponentWriter<Dimension>,
  columns: readonly ExternalColumn[],
): [sql: string, condition: string] {
  const { accessMode, table, sql, currentColumn, currentValue } = writer.properties;
  const test = currentValue ? `= '${currentValue.replaceAll("'", "''")}'` : 'IS NULL';
  const marker = currentColumn ? [`${bracket(currentColumn)} ${test}`] : [];
  if (accessMode === 'table')
    return [`SELECT ${columns.map(({ name }) => bracket(name)).join(', ')} FROM ${bracketed(table)}`, marker.join('')];
  const [start = sql, own, ...others] = sql.split(/\sWHERE\s/i);
  if (others.length > 0 || /\b(ORDER|GROUP) BY\b|\bUNION\b/i.test(sql))
    return [`SELECT * FROM (${sql}) [dimension]`, marker.join('')];
  return [start, [...(own ? [marker.length > 0 ? `(${own})` : own] : []), ...marker].join(' AND ')];
}

export const slowlyChangingDimension: ComponentMapping<Dimension> = {
  kind: 'slowlyChangingDimension',
  title: 'Slowly Changing Dimension',
  classes: ['SCD'],
  guid: '25BBB0C5',
  version: 3,
  inputs: { Input: 'Slowly Changing Dimension Input' },
  outputs: Object.fromEntries(outputs.map((name) => [name, `${name} Output`])),
  connection: ['LookupConnection', 'sqlserver'],
  provider: 'OLEDB',
  keepsOwnSnapshot: true,

  read(reader) {
    requireDatabase(reader);
    const input = reader.input();
    const { columns, mappings } = reader.readSnapshot(input);
    reader.output('Unchanged').model.externalMetadata = { isUsed: false, columns, mappings: {} };
    reader.set({
      ...readDimension(reader, columns),
      inferredMemberIndicator: reader.flag('EnableInferredMember')
        ? reader.text('InferredMemberIndicator')?.replace(/^\[(.*)\]$/, '$1')
        : undefined,
      failOnFixedAttributeChange: reader.flag('FailOnFixedAttributeChange'),
      failOnLookupFailure: reader.flag('FailOnLookupFailure'),
    });
    for (const column of input.columns) {
      const partner = columns.find(({ id }) => mappings[id] === column.model.lineageId);
      const columnType = nameFor(columnTypes, column.number('ColumnType'));
      const isCompared = columnType === 'key' && partner && familyOf(partner.type) === 'text';
      if (partner && columnType)
        column.set({ dimensionColumn: partner.name, columnType, comparison: isCompared ? asInSql : undefined });
    }
    // SSIS then compares changing attributes with past rows too, and Millrace only with the current one.
    const hasChanging = input.columns.some((column) => column.number('ColumnType') === columnTypes.changing);
    if (reader.flag('UpdateChangingAttributeHistory') && hasChanging && reader.text('CurrentRowWhere'))
      reader.unhonoured.push('UpdateChangingAttributeHistory');
  },

  write(writer) {
    const { inferredMemberIndicator, failOnFixedAttributeChange, failOnLookupFailure } = writer.properties;
    const [input, columns] = [writer.input(), writer.output('Unchanged').model.externalMetadata?.columns ?? []];
    const [sql, condition] = queryOf(writer, columns);
    refuseReference(writer, ['databaseSource']);
    writer
      .add('SqlCommand', sql, multiline)
      .add('CurrentRowWhere', condition)
      .add('UpdateChangingAttributeHistory', false)
      .add('FailOnFixedAttributeChange', failOnFixedAttributeChange)
      .add('InferredMemberIndicator', inferredMemberIndicator ?? '')
      .add('EnableInferredMember', Boolean(inferredMemberIndicator))
      .add('FailOnLookupFailure', failOnLookupFailure)
      .add('IncomingRowChangeType', 1, { typeConverter: 'IncomingRowChangeType' })
      .add('DefaultCodePage', 1252);
    const mappings: Record<string, string> = {};
    for (const column of input.columns) {
      const { lineageId, properties: { dimensionColumn, columnType = 'changing' } = {} } = column.model;
      const partner = columns.find(({ name }) => name === dimensionColumn);
      if (partner) mappings[partner.id] = lineageId;
      column.add('ColumnType', partner ? columnTypes[columnType as keyof typeof columnTypes] : 0, {
        typeConverter: 'ColumnType',
      });
    }
    writer.writeSnapshot(input, columns, columns, mappings);
    assign(writer.output('Historical Attribute Inserts').xml, { exclusionGroup: 2 });
  },
};
