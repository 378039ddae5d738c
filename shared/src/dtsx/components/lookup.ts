import { missSiteOf } from '../../components/transforms/lookup/settings.ts';
import type { ExternalColumn } from '../../document/index.ts';
import { type Comparison, familyOf } from '../../types/index.ts';
import { cacheColumnsOf } from '../connections/cache.ts';
import { lengthOf, readType } from '../data-types.ts';
import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { expressible, multiline } from '../flow/properties.ts';
import { unsupported } from '../report.ts';
import { element, findAll, type XmlElement } from '../xml/element.ts';
import { parseEmbedded } from '../xml/parse.ts';
import { printElement } from '../xml/print.ts';
import { bracketed, requireDatabase } from './database.ts';
import { asInSql, bracket, type Reference, refuseReference, tableIn } from './reference.ts';

type Lookup = Reference & { noMatch: string; nullsMatch: boolean };

const [fullCache, partialCache] = [0, 1];
const [joinTo, copyFrom] = ['JoinToReferenceColumn', 'CopyFromReferenceColumn'];

/** Stores those that the file lists. The answer finds one by name, and adds a missing one in its partner's type. */
function readReferenceColumns(
  reader: ComponentReader,
  isCache: boolean,
): (name: string, partner: XmlElement) => ExternalColumn {
  const listed = findAll(parseEmbedded(reader.text('ReferenceMetadataXml') ?? ''), 'referenceColumns/referenceColumn');
  const known = isCache
    ? cacheColumnsOf(reader.package.connection(reader.component.connection))
    : listed.map(({ attributes }) => ({ name: attributes.name ?? '', type: readType(attributes) }));
  const columns = known.map(({ name, type }) => reader.newExternalColumn(name, type));
  reader.output('Match').model.externalMetadata = { isUsed: true, columns, mappings: {} };
  return (name, partner) => {
    const found =
      columns.find((each) => each.name === name) ??
      columns.find((each) => each.name.toLowerCase() === name.toLowerCase());
    const origin = reader.package.byRefId.get(partner.attributes.lineageId ?? '') ?? partner;
    const column = found ?? reader.newExternalColumn(name, readType(origin.attributes));
    if (!found) columns.push(column);
    return column;
  };
}

/** Whether the query that finds one row does more than compare each key with a parameter. */
function isCustomQuery(sql: string): boolean {
  const [, ...conditions] = sql.split(/\[refTable\]\s+where\s/i);
  return (
    conditions
      .at(-1)
      ?.replace(/\[refTable\]\.\[[^\]]*\]\s*=\s*\?|\band\b/gi, '')
      .trim() !== ''
  );
}

function readQuery(reader: ComponentReader, isFullyCached: boolean): void {
  requireDatabase(reader);
  const sql = reader.text('SqlCommand') ?? '';
  const isComputed = reader.flow.reading.expressions.has(`[${reader.component.name}].[SqlCommand]`);
  const table = !isComputed && /^\s*select\s+\*/i.test(sql) ? tableIn(sql) : undefined;
  reader.set(table ? { accessMode: 'table', table: { ...table } } : { accessMode: 'sql', sql });
  const rowQuery = reader.text('SqlCommandParam');
  // A full cache never runs that query.
  if (isFullyCached) reader.flow.reading.expressions.ignore(`[${reader.component.name}].[SqlCommandParam]`);
  if (!isFullyCached && rowQuery && isCustomQuery(rowQuery))
    unsupported('It finds rows with a query of its own, and a Lookup in Millrace matches equal keys.');
}

function referenceMetadata(columns: readonly ExternalColumn[]): string {
  // Visual Studio has these attributes in this order.
  const described = columns.map(({ name, type }) => {
    const start = printElement(element('referenceColumn', { name })).slice(0, -' />'.length);
    const settings = `length="${lengthOf(type) ?? 0}" precision="${type.precision ?? 0}" scale="${type.scale ?? 0}"`;
    return `${start} dataType="${type.kind}" ${settings} codePage="${type.codePage ?? 0}"/>`;
  });
  return `<referenceMetadata><referenceColumns>${described.join('')}</referenceColumns></referenceMetadata>`;
}

/** SSIS compares exactly, or leaves it to the database. */
function cacheTypeOf(writer: ComponentWriter<Lookup>): number {
  const rules = writer
    .input()
    .model.columns.flatMap(({ properties }) => Object.entries((properties?.comparison ?? {}) as Comparison));
  const isExact = !rules.some(([, isOn]) => isOn);
  const { nullsMatch, reference } = writer.properties;
  if (isExact && nullsMatch) return fullCache;
  if (reference === 'cache')
    writer.refuse('does not compare its keys exactly, and a cache in SSIS does. Change the keys first.');
  else if (!writer.component.foreign)
    writer.note(
      `In SSIS, ${writer.component.name} gets a partial cache, so that the database's collation compares its keys.`,
    );
  return partialCache;
}

export const lookup: ComponentMapping<Lookup> = {
  kind: 'lookup',
  title: 'Lookup',
  classes: ['Lookup'],
  guid: '671046B0',
  version: 6,
  usesDispositions: true,
  inputs: { Input: 'Lookup Input' },
  outputs: { Match: 'Lookup Match Output', 'No Match': 'Lookup No Match Output', Errors: 'Lookup Error Output' },
  connection: ['OleDbConnection', 'sqlserver'],
  provider: 'OLEDB',
  keepsOwnSnapshot: true,
  expressions: { sql: 'SqlCommand' },

  read(reader) {
    const isCache = reader.number('ConnectionType') === 1;
    const isFullyCached = isCache || (reader.number('CacheType') ?? fullCache) === fullCache;
    if (isCache) reader.expectConnection('cache');
    else readQuery(reader, isFullyCached);
    const noMatch = reader.number('NoMatchBehavior') === 1 ? 'output' : 'error';
    reader.set({ reference: isCache ? 'cache' : undefined, noMatch, nullsMatch: isFullyCached });

    const [referenceColumn, match] = [readReferenceColumns(reader, isCache), reader.output('Match')];
    // SSIS keeps what becomes of a miss on the match output, whose columns would inherit it here.
    reader.output('No Match').model.onError = noMatch === 'error' ? match.model.onError : undefined;
    match.model.onError = undefined;
    for (const column of reader.input().columns) {
      const [key, copied] = [column.text(joinTo), column.text(copyFrom)].map((name) =>
        name ? referenceColumn(name, column.xml) : undefined,
      );
      const isCompared = key && !isFullyCached && familyOf(key.type) === 'text';
      column.set({
        joinTo: key?.name,
        copyFrom: copied?.name,
        comparison: isCompared ? asInSql : undefined,
      });
    }
    const { mappings = {} } = match.model.externalMetadata ?? {};
    for (const column of match.columns) {
      const name = column.text(copyFrom);
      const id = name && referenceColumn(name, column.xml).id;
      if (id && mappings[id]) unsupported(`It adds ${name} twice, and a Lookup in Millrace adds a column once.`);
      if (id) mappings[id] = column.model.id;
    }
  },

  write(writer) {
    const { reference, accessMode, table, sql, noMatch } = writer.properties;
    const [input, match, isCache] = [writer.input(), writer.output('Match'), reference === 'cache'];
    const query = isCache ? '' : accessMode === 'table' ? table && `select * from ${bracketed(table)}` : sql;
    const keys = input.model.columns.filter(({ properties }) => properties?.joinTo !== undefined);
    const conditions = keys.map(({ properties }) => `[refTable].${bracket(String(properties?.joinTo))} = ?`);
    const editor = { ...expressible, ...multiline };
    refuseReference(writer, ['databaseSource', 'cache']);
    writer
      .add('SqlCommand', query ?? '', editor)
      .add(
        'SqlCommandParam',
        query ? `select * from (${query}) [refTable]\nwhere ${conditions.join(' and ')}` : '',
        editor,
      )
      .add('ConnectionType', isCache ? 1 : 0, { typeConverter: 'LookupConnectionType' })
      .add('CacheType', cacheTypeOf(writer), { typeConverter: 'CacheType' })
      .add('NoMatchBehavior', noMatch === 'output' ? 1 : 0, { typeConverter: 'LookupNoMatchBehavior' })
      .add('NoMatchCachePercentage', 0)
      .add('MaxMemoryUsage', 25)
      .add('MaxMemoryUsage64', 25, { dataType: 'System.Int64' })
      .add('ReferenceMetadataXml', isCache ? '' : referenceMetadata(writer.view.externalColumnsOf(match.model)))
      .add('ParameterMap', isCache ? '' : keys.map(({ lineageId }) => `#{${writer.originKey(lineageId)}};`).join(''), {
        containsID: 'true',
      })
      .add('DefaultCodePage', 1252)
      .add('TreatDuplicateKeysAsError', false);

    writer.dispose(match, 'Lookup', 'errors', missSiteOf(writer.view));
    if (noMatch === 'output') delete match.xml.attributes.errorRowDisposition;
    for (const column of input.columns) {
      const { usage, properties } = column.model;
      const text = (value: unknown): string | null => (value === undefined ? null : String(value));
      column
        .add(joinTo, text(properties?.joinTo))
        .add(copyFrom, usage === 'readWrite' ? text(properties?.copyFrom) : null);
      if (usage === 'readWrite') writer.dispose(column, 'Copy Column', 'truncations');
    }
    const externals = new Map(
      writer.view.mappingsOf(match.model).map(({ lineageId, external }) => [lineageId, external.name]),
    );
    for (const column of match.columns)
      writer.dispose(column.add(copyFrom, externals.get(column.model.id) ?? null), 'Copy Column', 'truncations');
  },
};
