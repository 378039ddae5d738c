import * as z from 'zod';
import type { ExternalColumn, Properties } from '../../document/index.ts';
import type { Subject } from '../../metadata/index.ts';
import { familyOf } from '../../types/index.ts';
import { excelSourceLayout, flatFileSourceLayout, jsonSourceLayout } from './layouts.ts';

export interface SourceFormat {
  /** The name by which the server knows it. */
  readonly format: string;
  readonly title: string;
  /** The source component that reads it. */
  readonly kind: string;
  readonly layout: z.ZodObject;
  readonly extensions: readonly string[];
}

export const flatFileFormat: SourceFormat = {
  format: 'flatFile',
  title: 'Flat file',
  kind: 'flatFileSource',
  layout: flatFileSourceLayout,
  extensions: ['csv', 'tsv', 'tab', 'psv', 'txt', 'dat'],
};

export const excelFormat: SourceFormat = {
  format: 'excel',
  title: 'Excel',
  kind: 'excelSource',
  layout: excelSourceLayout,
  extensions: ['xlsx', 'xlsm', 'xls'],
};

export const jsonFormat: SourceFormat = {
  format: 'json',
  title: 'JSON',
  kind: 'jsonSource',
  layout: jsonSourceLayout,
  extensions: ['json', 'jsonl', 'ndjson'],
};

export const parquetFormat: SourceFormat = {
  format: 'parquet',
  title: 'Parquet',
  kind: 'parquetSource',
  layout: z.object({}),
  extensions: ['parquet', 'pq'],
};

const sourceFormats: readonly SourceFormat[] = [flatFileFormat, excelFormat, jsonFormat, parquetFormat];

/** The format that a file's extension stands for, if any. */
export const formatOfFile = (path: string): SourceFormat | undefined =>
  sourceFormats.find(({ extensions }) => extensions.some((extension) => path.toLowerCase().endsWith(`.${extension}`)));

/** Saved packages hold these notes, and nothing but their start tells them from others. */
const textNoteStart = 'Read as text, ';

/** A note on why a column is text, which goes once the user has chosen another type. */
export const textNote = (reason: string): string => textNoteStart + reason;

const knownColumn = ({ name, type, typeIsAssumed, note, properties }: ExternalColumn): Properties => ({
  name,
  type: { ...type },
  ...(typeIsAssumed && { typeIsAssumed }),
  ...(note && (familyOf(type) === 'text' || !note.startsWith(textNoteStart)) && { note }),
  ...(properties && { properties }),
});

/** What to ask of the server. The snapshot goes along, so that whole files are studied only for new columns. */
export const fileSubject = (
  format: string,
  layout: Properties,
  snapshot: readonly ExternalColumn[],
): Subject & { kind: 'file' } => ({ kind: 'file', format, layout: { ...layout, columns: snapshot.map(knownColumn) } });
