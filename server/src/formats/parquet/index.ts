import { basename } from 'node:path';
import { parquetDestinationLayout, textNote } from '@millrace/shared/components/files';
import { namesOf } from '@millrace/shared/document';
import type { DescribedColumn } from '@millrace/shared/metadata';
import { type DataType, dataTypeSchema, unboundedText } from '@millrace/shared/types';
import * as z from 'zod';
import { quoteName, quotePath, quoteText } from '../../engine/sql.ts';
import type { Workbench } from '../../engine/workbench.ts';
import { messageOf, UserError } from '../../user-error.ts';
import type { FileFormat } from '../file-format.ts';
import { fieldName, positionsOf, selectFields } from '../records.ts';
import { settingsFrom } from '../settings.ts';
import { withWorkbench } from '../with-workbench.ts';
import { copyToFile } from '../write-text.ts';
import { stored, textOfNative, typeOfNative } from './parquet-types.ts';

/** Under this key, a file that Millrace wrote keeps its columns' DT_* types, which say more than Parquet's. */
const typesKey = 'millrace.types';
const keptTypesSchema = z.record(z.string(), dataTypeSchema).catch({});

const sourceOf = (path: string): string => `read_parquet(${quotePath(path)}, hive_partitioning = false)`;

interface NativeColumn {
  readonly name: string;
  readonly native: string;
  readonly losesNanoseconds: boolean;
}

/** DuckDB would read a wide decimal as a double, which is refused, and cuts some instants to microseconds. */
async function nativeColumns(path: string, workbench: Workbench): Promise<NativeColumn[]> {
  const rows = await workbench.query(`DESCRIBE SELECT * FROM ${sourceOf(path)}`).catch((error: unknown) => {
    const [cause] = messageOf(error).replaceAll(path, basename(path)).split('\n');
    throw new UserError(`${basename(path)} is not a complete Parquet file. (${cause})`);
  });
  const lossy = await workbench.query(`
    SELECT name, precision > 38 FROM parquet_schema(${quotePath(path)})
    WHERE precision > 38 OR type = 'INT96' OR logical_type LIKE 'TimestampType(isAdjustedToUTC=1%NANOS=Nano%'`);
  const [wide] = lossy.find(([, isWide]) => isWide === 'true') ?? [];
  if (wide !== undefined) {
    throw new UserError(`${wide} in ${basename(path)} has more than 38 digits. Export it as text, or with fewer.`);
  }
  const cut = new Set(lossy.map(([name]) => name));
  return rows.map(([name, native]) => ({ name: name ?? '', native: native ?? '', losesNanoseconds: cut.has(name) }));
}

async function keptTypes(path: string, workbench: Workbench): Promise<Map<string, DataType>> {
  const [row] = await workbench.query(
    `SELECT TRY_CAST(decode(value) AS JSON) FROM parquet_kv_metadata(${quotePath(path)}) WHERE key = ${quoteText(typesKey)}::BLOB`,
  );
  return new Map(Object.entries(keptTypesSchema.parse(JSON.parse(row?.[0] ?? '{}'))));
}

async function describeColumns(path: string, workbench: Workbench): Promise<DescribedColumn[]> {
  const columns = await nativeColumns(path, workbench);
  const kept = await keptTypes(path, workbench);
  return columns.map(({ name, native, losesNanoseconds }) => {
    const type = kept.get(name) ?? typeOfNative(native);
    if (!type) return { name, type: unboundedText, nativeType: native, note: textNote('since it has no DT_* type.') };
    return { name, type, ...(losesNanoseconds && { note: 'Read to the microsecond.' }) };
  });
}

export const parquet: FileFormat = {
  outline: ({ path }) => withWorkbench(async (workbench) => ({ columns: await describeColumns(path, workbench) })),

  async read({ path, fields, workbench, needsRaw, limit, stage }) {
    const columns = await nativeColumns(path, workbench);
    const values = positionsOf(namesOf(fields), namesOf(columns)).map((position, index) => {
      const column = columns[position];
      if (column) return textOfNative(quoteName(column.name), column.native);
      throw new UserError(
        `${basename(path)} has no column named ${fields[index]?.name}. Mend the file, or refresh the source's columns if the change is meant.`,
      );
    });
    const select = selectFields(values, `${sourceOf(path)}${limit === undefined ? '' : ` LIMIT ${limit}`}`);
    const raw = `CAST(to_json([${fields.map((_, index) => fieldName(index)).join(', ')}]) AS VARCHAR)`;
    await stage(needsRaw ? `SELECT * REPLACE (${raw} AS raw) FROM (${select})` : select);
  },

  async write(request) {
    const { compression, sevenDigitTimestamps } = settingsFrom(parquetDestinationLayout, request.layout);
    const { fields, select } = request;
    const folded = namesOf(fields).map((name) => name.toLowerCase());
    const twin = fields.find(({ name }, at) => folded.indexOf(name.toLowerCase()) < at);
    if (twin) throw new UserError(`Two columns named ${twin.name} differ only in letter case. Rename one for Parquet.`);
    const columns = fields.map(({ name, type }, index) => {
      return `${stored(fieldName(index), name, type, sevenDigitTimestamps === 'nanoseconds')} AS ${quoteName(name)}`;
    });
    const types = JSON.stringify(Object.fromEntries(fields.map(({ name, type }) => [name, type])));
    const options = `FORMAT parquet, COMPRESSION ${compression}, KV_METADATA {${quoteText(typesKey)}: ${quoteText(types)}}`;
    await copyToFile(request, `SELECT ${columns.join(', ')} FROM (${select}\n)`, options);
  },
};
