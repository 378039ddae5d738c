import { quoteText } from '../../engine/sql.ts';
import type { FileFormat, FileRequest } from '../file-format.ts';
import { fieldName } from '../records.ts';
import * as candidates from './readings.ts';
import { type Reading, readings } from './readings.ts';

/** Those of a column's values that can be read in the same ways. */
export interface ValueGroup {
  readonly readings: readonly Reading[];
  readonly count: number;
  readonly example: string;
  /** The longest value, in bytes. */
  readonly length: number;
  /** The most digits after a last point, and after a last comma. */
  readonly afterPoint: number;
  readonly afterComma: number;
}

const bitOf = (reading: Reading): bigint => 1n << BigInt(readings.indexOf(reading));

const maskOf = (group: readonly Reading[]): string =>
  group.map((reading) => `(CASE WHEN ${reading.test} THEN ${bitOf(reading)} ELSE 0 END)::BIGINT`).join(' + ');

const integerMask = candidates.numberReadings.reduce((mask, reading) => mask | bitOf(reading), 0n);

/** A bit for each reading of `v`. A cheap test comes before each family, so that a value meets only a few. */
const mask = `CASE
  WHEN length(v) < 15 AND ${candidates.isInteger} THEN ${integerMask}
  WHEN ${candidates.mayBeIso} THEN ${maskOf(candidates.isoReadings)}
  WHEN ${candidates.mayBeSpelledDate} THEN ${maskOf([...candidates.dateReadings, ...candidates.numberReadings])}
  WHEN ${candidates.mayBeNumber} THEN ${maskOf(candidates.numberReadings)}
  WHEN strlen(v) IN (4, 5, 36, 38) THEN ${maskOf(candidates.wordReadings)}
  ELSE 0 END`;

const digitsAfter = (mark: string): string =>
  `max(CASE WHEN contains(v, ${quoteText(mark)}) THEN length(regexp_extract(v, '[${mark}](\\d+)[^${mark}]*$', 1)) ELSE 0 END)`;

const profileOf = (select: string, fields: readonly number[]): string => `
  SELECT field, ${mask} AS mask, sum(copies), min(v), max(bytes), ${digitsAfter('.')}, ${digitsAfter(',')}
  FROM (
    SELECT field, CASE WHEN prefix(text, ' ') OR suffix(text, ' ') THEN trim(text, ' ') ELSE text END AS v,
      strlen(text) AS bytes, count(*) AS copies
    FROM (SELECT * FROM (${select}) WHERE fault IS NULL) UNPIVOT (text FOR field IN (${fields.map(fieldName).join(', ')}))
    WHERE text <> '' GROUP BY field, text
  ) GROUP BY field, mask ORDER BY field, mask`;

/** Reads a whole file, and adds to the groups of each field that has a list in `profiles`. */
export async function profileFile(
  format: FileFormat,
  request: FileRequest,
  profiles: ReadonlyMap<number, ValueGroup[]>,
): Promise<void> {
  async function stage(select: string): Promise<void> {
    const rows = await request.workbench.query(profileOf(select, [...profiles.keys()]));
    for (const [field, bits, count, example, length, afterPoint, afterComma] of rows) {
      profiles.get(Number(field?.slice(1)))?.push({
        readings: readings.filter((reading) => BigInt(bits ?? 0) & bitOf(reading)),
        count: Number(count),
        example: example ?? '',
        length: Number(length),
        afterPoint: Number(afterPoint),
        afterComma: Number(afterComma),
      });
    }
  }
  await format.read({ ...request, needsRaw: false, stage });
}
