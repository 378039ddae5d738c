import { tell } from './output.ts';

/** What `import` and `export` both take. */
export interface ConversionOptions {
  readonly out: string;
  readonly overwrite?: boolean;
  readonly json?: boolean;
}

export function printFailure(failure: { source: string; error: string; wouldOverwrite?: boolean }): void {
  const wayOut = failure.wouldOverwrite ? ' Choose another --out, or pass --overwrite.' : '';
  tell(`${failure.source}: ${failure.error.replaceAll('\n', '\n  ')}${wayOut}`);
  process.exitCode = 1;
}
