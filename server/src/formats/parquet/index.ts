import { rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { parquetDestinationLayout, textNote } from '@millrace/shared/components/files';
import { namesOf } from '@millrace/shared/document';
import type { DescribedColumn } from '@millrace/shared/metadata';
import { type DataType, dataTypeSchema, unboundedText } from '@millrace/shared/types';
import * as z from 'zod';
import { quoteName, quotePath, quoteText } from '../../engine/sql.ts';
import type { Workbench } from '../../engine/workbench.ts';
import { UserError } from '../../user-error.ts';
import type { FileFormat, LaidOutFile } from '../file-format.ts';
import { fieldName, positionsOf, selectFields } from '../records.ts';
import { settingsFrom } from '../settings.ts';
import { withWorkbench } from '../with-workbench.ts';
import { copyToFile } from '../write-text.ts';
import { copyWithPlainTypes } from './nanoseconds.ts';
import { type NativeColumn, nativeColumns, sourceOf } from './native-columns.ts';
import { stored, typeOfNative } from './parquet-types.ts';

/** Under this key, a file that Millrace wrote keeps its columns' DT_* types, which say more than Parquet's. */
const typesKey = 'millrace.types';
const keptTypesSchema = z.record(z.string(), dataTypeSchema).catch({});

async function keptTypes(path: string, workbench: Workbench): Promise<Map<string, DataType>> {
  const [row] = await workbench.query(
    `SELECT TRY_CAST(decode(value) AS JSON) FROM parquet_kv_metadata(${quotePath(path)}) WHERE key = ${quoteText(typesKey)}::BLOB`,
  );
  return new Map(Object.entries(keptTypesSchema.parse(JSON.parse(row?.[0] ?? '{}'))));
}

function describedAs(
  column: NativeColumn,
  kept: DataType | undefined,
  designed: DataType | undefined,
): DescribedColumn {
  const { name, native, nanoseconds } = column;
  const type = kept ?? (nanoseconds ? nanoseconds.type : typeOfNative(native));
  if (!type) return { name, type: unboundedText, nativeType: native, note: textNote('since it has no DT_* type.') };
  // Few such columns use all of their digits, so a design with fewer stands. A value that has more is a truncation.
  return { name, type: nanoseconds && designed?.kind === type.kind ? designed : type };
}

async function describeColumns({ path, fields }: LaidOutFile, workbench: Workbench): Promise<DescribedColumn[]> {
  const columns = await nativeColumns(path, workbench);
  const kept = await keptTypes(path, workbench);
  const known = positionsOf(namesOf(columns), namesOf(fields));
  return columns.map((column, index) => describedAs(column, kept.get(column.name), fields[known[index] ?? -1]?.type));
}

export const parquet: FileFormat = {
  outline: (file) => withWorkbench(async (workbench) => ({ columns: await describeColumns(file, workbench) })),

  async read({ path, fields, workbench, needsRaw, limit, stage }) {
    const present = await nativeColumns(path, workbench);
    const columns = positionsOf(namesOf(fields), namesOf(present)).map((position, index) => {
      const column = present[position];
      if (column) return column;
      throw new UserError(
        `${basename(path)} has no column named ${fields[index]?.name}. Mend the file, or refresh the source's columns if the change is meant.`,
      );
    });
    const values = columns.map(({ text }) => text);
    const retyped = new Map(columns.flatMap((column) => column.retyped));
    const copy = retyped.size > 0 ? workbench.tempFile('parquet') : undefined;
    if (copy) await copyWithPlainTypes(path, copy, retyped);
    const select = selectFields(values, `${sourceOf(copy ?? path)}${limit === undefined ? '' : ` LIMIT ${limit}`}`);
    const raw = `CAST(to_json([${fields.map((_, index) => fieldName(index)).join(', ')}]) AS VARCHAR)`;
    await stage(needsRaw ? `SELECT * REPLACE (${raw} AS raw) FROM (${select})` : select);
    if (copy) await rm(copy);
  },

  kindsWritten: () => ['a Parquet file'],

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
