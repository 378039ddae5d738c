import { namesOf } from '@millrace/shared/document';
import type { DescribedColumn } from '@millrace/shared/metadata';
import { unboundedText, type Value } from '@millrace/shared/types';
import { type Row, rowStreamFromBatches } from '../rows/row-stream.ts';
import type { FileReadRequest } from './file-format.ts';

export interface FileRecord {
  readonly values: readonly Value[];
  /** Where it starts: a line of text, or a row of a sheet. */
  readonly line: number;
  readonly raw: string;
  /** A sentence on why its shape is wrong. */
  readonly fault?: string;
}

/** A file's records in batches, in order. */
export type Records = AsyncIterable<readonly FileRecord[]>;

export const fieldName = (index: number): string => `f${index}`;

/** Equal for two spellings of one column's name. */
export const nameKey = (name: string): string => name.trim().normalize().toLowerCase();

/** Finds each name among the candidates: as it is spelled, or else in another letter case. -1 where it is missing. */
export function positionsOf(names: readonly string[], candidates: readonly string[]): number[] {
  const wanted = new Set(names);
  const keys = candidates.map((candidate) => (wanted.has(candidate) ? undefined : nameKey(candidate)));
  return names.map((name) => {
    const exact = candidates.indexOf(name);
    if (exact >= 0) return exact;
    const loose = keys.indexOf(nameKey(name));
    if (loose >= 0) keys[loose] = undefined;
    return loose;
  });
}

export const textColumn = (name: string): DescribedColumn => ({ name, type: unboundedText, typeIsAssumed: true });

/** The columns of these names, each as the snapshot has it if it is there. */
export const columnsNamed = (names: readonly string[], fields: readonly DescribedColumn[]): DescribedColumn[] =>
  positionsOf(names, namesOf(fields)).map((position, index) => {
    const name = names[index] ?? '';
    return { ...textColumn(name), ...fields[position], name };
  });

export async function firstRecords(records: Records, count: number): Promise<FileRecord[]> {
  const first: FileRecord[] = [];
  for await (const batch of records) {
    first.push(...batch.slice(0, count - first.length));
    if (first.length === count) break;
  }
  return first;
}

/** Hands records to the engine. Their values are in the order of the fields. */
export async function stageRecords(request: FileReadRequest, records: Records): Promise<void> {
  const { fields, workbench, needsRaw, limit = Infinity } = request;
  const rowOf = ({ values, raw, fault, line }: FileRecord): Row => [
    ...values,
    needsRaw || fault ? raw : null,
    fault ?? null,
    String(line),
  ];
  const rows = rowStreamFromBatches(async function* () {
    let wanted = limit;
    for await (const batch of records) {
      yield batch.slice(0, wanted).map(rowOf);
      wanted -= batch.length;
      if (wanted <= 0) return;
    }
  });
  const select = await workbench.receive(rows, [...fields.map((_, index) => fieldName(index)), 'raw', 'fault', 'line']);
  await request.stage(select, { hasLines: true });
}

/** The SELECT that `stage` takes, for a file that DuckDB reads by itself. */
export function selectFields(values: readonly string[], from: string, others: readonly string[] = []): string {
  const columns = values.map((value, index) => `${value} AS ${fieldName(index)}`);
  const unknown = ['CAST(NULL AS VARCHAR) AS raw', 'CAST(NULL AS VARCHAR) AS fault'];
  return `SELECT ${[...columns, ...unknown, ...others].join(', ')} FROM ${from}`;
}
