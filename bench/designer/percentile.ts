import { median, report } from '../measure.ts';

export const percentile95 = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1] ?? Number.NaN;

export function reportTimes(measure: string, times: readonly number[], limit?: number): void {
  const result = `${percentile95(times).toFixed(1)} ms, median ${median(times).toFixed(1)}, of ${times.length}`;
  report(
    measure,
    result,
    limit === undefined ? undefined : { text: `${limit} ms`, isMet: percentile95(times) <= limit },
  );
}
