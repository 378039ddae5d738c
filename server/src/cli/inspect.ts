import type { FilePreview } from '@millrace/shared/api';
import type { Value } from '@millrace/shared/types';
import { type Command, InvalidArgumentError } from 'commander';
import { printableLine, reportingAsJson } from './output.ts';

interface InspectOptions {
  readonly rows: number;
  readonly json?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const withTabs = (text: string): string => text.replaceAll('\\t', '\t');

async function printTable({ description: { columns }, rows }: FilePreview): Promise<void> {
  const { formatType } = await import('@millrace/shared/types');
  const shown = (value: Value): string => (value === null ? 'NULL' : printableLine(value));
  const table = [columns.map(({ name }) => name), columns.map(({ type }) => formatType(type)), ...rows];
  const cells = table.map((row) => row.map(shown));
  const widths = columns.map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const lines = cells.map((row) => row.map((cell, at) => cell.padEnd(Math.min(widths[at] ?? 0, 60))).join('  '));
  console.log(lines.map((line) => line.trimEnd()).join('\n'));
}

function printJsonLine({ description: { columns }, rows }: FilePreview): void {
  console.log(JSON.stringify({ columns: columns.map(({ name, type }) => ({ name, type: type.kind })), rows }));
}

async function inspect(file: string, { rows, json, ...settings }: InspectOptions): Promise<void> {
  const { inspectFile } = await import('../formats/inspect.ts');
  const preview = await reportingAsJson(json, () => inspectFile(file, settings, rows));
  const { columns, properties = {} } = preview.description;
  const suggested = Object.entries(properties).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  if (suggested.length > 0) console.error(printableLine(`Read with ${suggested.join(', ')}.`));
  for (const { name, note } of columns) if (note) console.error(printableLine(`${name}: ${note}`));
  if (json) printJsonLine(preview);
  else await printTable(preview);
}

export function addInspectCommand(program: Command): void {
  program
    .command('inspect')
    .description('show a data file as a new source would read it')
    .argument('<file>', 'a flat file, an .xlsx workbook, or a JSON or Parquet file')
    .option('--encoding <name>', 'of a text file, if not utf-8')
    .option('--delimiter <text>', 'of a flat file, in place of the suggested one; \\t is a tab', withTabs)
    .option('--skip-rows <n>', 'lines above the table of a flat file', wholeNumber)
    .option('--sheet <name>', 'of a workbook, in place of the suggested one')
    .option('--range <cells>', 'of a sheet, such as B3:F100')
    .option('--rows <n>', 'how many to show', wholeNumber, 100)
    .option('--json', 'print one JSON value')
    .action(inspect);
}
