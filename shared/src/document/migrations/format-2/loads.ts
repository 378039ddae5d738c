import { type Change, componentsOfKind, type StoredComponent } from '../stored.ts';

/** The ends of the three queries that format 1's generator wrote, each around `watermark > ?`. */
const generatedCondition =
  / AS incoming\nWHERE \? (?:IS NULL|= 0) OR (?<left>(?:[\w(]*\()?incoming\."(?:[^"]|"")*"[^">]*) >=? (?<right>\?|julianday\(\?\)|rtrim\(replace\(\?, 'T', ' '\), '0\.: Z'\)|CAST\(\? AS NUMERIC\))(?: OR (?<column>incoming\."(?:[^"]|"")*") IS NULL| OR \(\? IS NULL AND (?<skippedColumn>incoming\."(?:[^"]|"")*") IS NOT NULL\))?$/;

const generatedWatermark = /^SELECT\n {2}\(SELECT (?:TOP 1 )?loaded\."((?:[^"]|"")*)" FROM /;

/** Makes the source read the rows at the highest watermark and those with none. Says whether its query was generated. */
function readLateRows({ properties }: StoredComponent): boolean {
  const { sql, parameters } = properties;
  const match = typeof sql === 'string' && generatedCondition.exec(sql);
  if (!match || !Array.isArray(parameters)) return false;
  const { left, right, column, skippedColumn } = match.groups ?? {};
  const nullable = column ?? skippedColumn;
  const condition = `? IS NULL OR ${left} >= ${right}${nullable ? ` OR ${nullable} IS NULL` : ''}`;
  properties.sql = `${sql.slice(0, match.index)} AS incoming\nWHERE ${condition}`;
  properties.parameters = parameters.slice(-2);
  return true;
}

interface Described {
  readonly name?: unknown;
  readonly nativeType?: unknown;
  readonly primaryKey?: unknown;
}

function describedIn(port: StoredComponent['inputs'][number] | undefined): Described[] {
  const snapshot = port?.externalMetadata as { columns?: Described[] } | undefined;
  return Array.isArray(snapshot?.columns) ? snapshot.columns.filter(Boolean) : [];
}

/** No two rows can share such a watermark. */
function isPrimaryKey({ inputs }: StoredComponent, name: string): boolean {
  const key = describedIn(inputs[0]).filter(({ primaryKey }) => primaryKey);
  return key.length === 1 && key[0]?.name === name;
}

/** Whether the watermark goes into a `datetime` from a column of another type. */
function isRounded(source: StoredComponent, destination: StoredComponent, watermark: string): boolean {
  const quoted = / WHERE .*?incoming\."((?:[^"]|"")*)"/.exec(String(source.properties.sql).replaceAll('\n', ' '))?.[1];
  const from = describedIn(source.outputs[0]).find(({ name }) => name === quoted?.replaceAll('""', '"'));
  const to = describedIn(destination.inputs[0]).find(({ name }) => name === watermark);
  return to?.nativeType === 'datetime' && from?.nativeType !== 'datetime';
}

/**
 * A generated incremental load missed the rows that arrived late with its highest watermark, and without a key those
 * that had none. Where SQL Server rounded the watermark, it could miss or double those of the last 3 ms. One whose flow
 * or queries have been edited is the user's own, and stays as it is.
 */
const catchLateRows: Change = (document) => {
  if (!String(document.description).startsWith('millrace generate wrote ')) return;
  const tasks = Object.values(document.tasks ?? {});
  const finder = tasks.find(({ properties }) => generatedWatermark.test(String(properties?.sql)))?.properties ?? {};
  const quoted = generatedWatermark.exec(String(finder.sql))?.[1];
  const [[source], [destination]] = [
    componentsOfKind(document, 'databaseSource'),
    componentsOfKind(document, 'databaseDestination'),
  ];
  const isUnedited = tasks.flatMap(({ components = {} }) => Object.keys(components)).length === 2;
  if (quoted === undefined || !source || !destination || !isUnedited) return;
  const watermark = quoted.replaceAll('""', '"');
  const highest = `TOP 1 loaded."${quoted}"`;
  const readsBack = String(finder.sql).includes(highest) && isRounded(source, destination, watermark);
  if (!readsBack && isPrimaryKey(destination, watermark)) return;
  const { mode, keepNulls } = destination.properties;
  if (!(mode === 'upsert' || (mode === 'append' && keepNulls)) || !readLateRows(source)) return;
  if (mode === 'append') Object.assign(destination.properties, { mode: 'appendNew', watermark });
  const earlier = `TOP 1 DATEADD(millisecond, -3, CAST(loaded."${quoted}" AS datetime2(3)))`;
  if (readsBack) finder.sql = String(finder.sql).replace(highest, () => earlier);
};

export const loadChanges: readonly Change[] = [catchLateRows];
