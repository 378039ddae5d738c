import { type LoadOptions, loadOptionsSchema } from '@millrace/shared/connections';
import { parseSettings } from '@millrace/shared/fields';
import { formatTableName } from '@millrace/shared/metadata';
import type { Row } from '../rows/row-stream.ts';
import { UserError } from '../user-error.ts';
import { refuseCascades } from './cascades.ts';
import type { LoadRequest, ReadRequest, Rejection } from './connector.ts';
import { type Driver, type Load, RowRefusal } from './driver.ts';
import { NewRows } from './new-rows.ts';
import { resolveLoad } from './resolve-load.ts';
import type { Watch } from './watch.ts';

/** A batch is held in memory, so that it can be halved. It ends at either limit. */
const batchLimits = { rows: 20_000, characters: 16_000_000 };

/** The mode of each table's first load in this transaction. Several destinations can then replace one table together. */
export type LoadedTables = Map<string, LoadOptions['mode']>;

interface PlacedRow {
  readonly row: Row;
  /** In the request's stream, from 0. */
  readonly place: number;
}

/** Cuts rows into batches that never straddle a commit. `first` is the place of a batch's first row. */
async function* batchesOf(
  source: AsyncIterable<readonly Row[]>,
  commitSize: number,
): AsyncIterable<{ rows: Row[]; first: number }> {
  let rows: Row[] = [];
  let [first, characters] = [0, 0];
  for await (const chunk of source) {
    for (const row of chunk) {
      const end = first + rows.push(row);
      for (const value of row) characters += value?.length ?? 0;
      const isFull = rows.length === batchLimits.rows || characters >= batchLimits.characters;
      if (!isFull && end % (commitSize || Infinity) !== 0) continue;
      yield { rows, first };
      [rows, first, characters] = [[], end, 0];
    }
  }
  if (rows.length > 0) yield { rows, first };
}

/** NULL equals no key, so such a row would be inserted afresh by every run. */
function refuseNullKeys({ columns }: Load, rows: readonly Row[]): void {
  for (const [index, { name, isKey, whenNull }] of columns.entries()) {
    if (isKey && whenNull === undefined && rows.some((row) => row[index] === null)) {
      throw new RowRefusal(`The key column ${name} is NULL, so the row cannot be matched.`, 'integrity', name);
    }
  }
}

/** Stores rows in bulk. A batch that the database refuses is halved until only the rows at fault are left out. */
export async function loadRows(
  driver: Driver,
  watch: Watch,
  request: LoadRequest,
  loaded: LoadedTables,
): Promise<Rejection[]> {
  const { table, timeout, onRejection } = request;
  const { values: options, faults } = parseSettings(loadOptionsSchema, request.options);
  if (faults[0]) throw new UserError(faults[0].message);
  const present = await watch.run(() => driver.describe({ kind: 'table', table }), timeout);
  const { load, sources, watermark } = resolveLoad(request, options, present);
  const usesEveryValue = sources.length === request.columns.length;
  async function* incoming(): AsyncIterable<readonly Row[]> {
    for await (const rows of request.rows.batches())
      yield usesEveryValue ? rows : rows.map((row) => sources.map((index) => row[index] ?? null));
  }

  let loader = await watch.run(() => driver.prepareLoad(load), timeout);
  const loaders = [loader];
  const target = driver.quote.table(table);
  const firstMode = loaded.get(target);
  if (options.mode === 'replace' && firstMode !== 'replace') {
    if (firstMode) {
      throw new UserError(
        `Replacing ${formatTableName(table)} would remove the rows that this flow has just stored in it. Give its destinations one mode.`,
      );
    }
    await watch.run(() => refuseCascades(driver, table), timeout);
    await watch.run(loader.empty ?? (() => driver.execute(`DELETE FROM ${target}`)), timeout);
  }
  loaded.set(target, firstMode ?? options.mode);

  const read = (query: ReadRequest): AsyncIterable<readonly Row[]> =>
    watch.iterate(driver.read(query).batches(), timeout);
  const reading = { read, quote: driver.quote, comparable: loader.comparable };
  const newRows = options.mode === 'appendNew' ? new NewRows(load, watermark, reading) : undefined;
  await newRows?.prepare(incoming());

  const rejections: Rejection[] = [];
  const mustStop = (): boolean => onRejection === 'stop' && rejections.length > 0;

  async function isolate(batch: readonly PlacedRow[]): Promise<void> {
    const [first] = batch;
    if (!first || mustStop()) return;
    const rows = batch.map(({ row }) => row);
    const refusal = await watch.attempt(async () => {
      refuseNullKeys(load, rows);
      await loader.store(rows);
    }, timeout);
    if (!refusal) return;
    if (rows.length === 1) {
      rejections.push(refusal.rejectionOf(first.place));
      return;
    }
    const half = Math.ceil(rows.length / 2);
    await isolate(batch.slice(0, half));
    await isolate(batch.slice(half));
  }

  async function storedInOneGo(): Promise<boolean> {
    const { storeAll } = loader;
    if (!storeAll || newRows || !usesEveryValue || options.commitSize > 0 || timeout) return false;
    return (await watch.attempt(() => storeAll(request.rows))) === undefined;
  }

  if (!(await storedInOneGo())) {
    for await (const { rows, first } of batchesOf(incoming(), options.commitSize)) {
      const placed = rows.map((row, index) => ({ row, place: first + index }));
      await isolate(newRows ? placed.filter(({ row, place }) => newRows.isNew(row, place)) : placed);
      if (mustStop()) break;
      if (options.commitSize === 0 || (first + rows.length) % options.commitSize !== 0) continue;
      await watch.run(() => loader.finish(), timeout);
      await watch.commit(timeout);
      await watch.control('begin', timeout);
      loader = await watch.run(() => driver.prepareLoad(load), timeout);
      loaders.push(loader);
    }
  }
  await watch.run(() => loader.finish(), timeout);
  if (newRows && !mustStop()) {
    await newRows.verify(rejections.map(({ row }) => row));
    if (newRows.skipped > 0) request.onSkipped?.(newRows.skipped);
  }
  for (const { name } of mustStop() ? [] : load.columns) {
    const values = loaders.reduce((sum, { rounded }) => sum + (rounded?.get(name) ?? 0), 0);
    if (values > 0) request.onRounded?.(name, values);
  }
  return rejections;
}
