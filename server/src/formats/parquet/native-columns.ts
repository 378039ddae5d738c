import { basename } from 'node:path';
import { quoteName, quotePath } from '../../engine/sql.ts';
import type { Workbench } from '../../engine/workbench.ts';
import { messageOf, UserError } from '../../user-error.ts';
import { type NanosecondType, nanosecondTypes } from './nanoseconds.ts';
import { withLeaves } from './nested.ts';
import { isNested, textOfNative } from './parquet-types.ts';

export const sourceOf = (path: string): string => `read_parquet(${quotePath(path)}, hive_partitioning = false)`;

export interface NativeColumn {
  readonly name: string;
  /** DuckDB's type for it. */
  readonly native: string;
  readonly nanoseconds?: NanosecondType;
  /** SQL for its text. */
  readonly text: string;
  /** The parts of it that `text` needs with plain types, by their places in the file's schema. */
  readonly retyped: readonly (readonly [number, NanosecondType])[];
}

/** As DuckDB spells it in JSON, where an offset has no minutes. */
const withinJson =
  ({ text }: NanosecondType) =>
  (value: string): string =>
    `replace(${text(value)}, ' +00:00', '+00')`;

function textOf(name: string, native: string, leaves: readonly (NanosecondType | undefined)[]): string {
  const value = leaves.some(Boolean)
    ? withLeaves(
        quoteName(name),
        native,
        leaves.map((leaf) => leaf && withinJson(leaf)),
      )
    : quoteName(name);
  if (value) return textOfNative(value, native);
  throw new UserError(`${name} holds nanoseconds that would be cut to microseconds. Export it as JSON text.`);
}

/** DuckDB would read a wide decimal as a double, which is refused. */
export async function nativeColumns(path: string, workbench: Workbench): Promise<NativeColumn[]> {
  const rows = await workbench.query(`DESCRIBE SELECT * FROM ${sourceOf(path)}`).catch((error: unknown) => {
    const [cause] = messageOf(error).replaceAll(path, basename(path)).split('\n');
    throw new UserError(`${basename(path)} is not a complete Parquet file. (${cause})`);
  });
  const tests = nanosecondTypes.map(({ test }, index) => `WHEN ${test} THEN ${index}`).join(' ');
  const schema = await workbench.query(
    `SELECT name, precision, num_children, CASE ${tests} ELSE -1 END FROM parquet_schema(${quotePath(path)})`,
  );
  const elements = schema.map(([name, precision, children, type]) => {
    if (Number(precision) <= 38) return { children: Number(children), nanoseconds: nanosecondTypes[Number(type)] };
    throw new UserError(`${name} in ${basename(path)} has more than 38 digits. Export it as text, or with fewer.`);
  });

  // The schema is a tree in depth-first order, below one root.
  let next = 1;
  return rows.map((row) => {
    const [name, native, place] = [row[0] ?? '', row[1] ?? '', next];
    for (let left = 1; left > 0; left--) left += elements[next++]?.children ?? 0;
    const parts = elements.slice(place, next);
    const retyped = parts.flatMap(({ nanoseconds }, at) => (nanoseconds ? [[place + at, nanoseconds] as const] : []));
    const leaves = parts.filter(({ children }) => children === 0).map(({ nanoseconds }) => nanoseconds);
    const nanoseconds = isNested(native) ? undefined : leaves[0];
    return {
      name,
      native,
      nanoseconds,
      retyped,
      text: nanoseconds?.text(quoteName(name)) ?? textOf(name, native, leaves),
    };
  });
}
