import { setFlagsFromString } from 'node:v8';
import { counted } from '@millrace/shared/wording';
import type { Command } from 'commander';
import type { FileOptions, Outcome } from '../generator/generate-from-file.ts';
import { UserError } from '../user-error.ts';
import { printJson, tell } from './output.ts';

function reportCheck({ packages, stale }: Outcome, out: string): void {
  const differences = [
    ...packages.flatMap(({ file, state }) =>
      state === 'current' ? [] : `${file} is ${state === 'new' ? 'missing' : 'out of date'}.`,
    ),
    ...stale.map((file) => `${file} is no longer in the metadata.`),
  ];
  for (const line of differences) tell(line);
  if (differences.length > 0) throw new UserError(`${out} is out of date. Run the same command without --check.`);
  tell(`${out} is up to date, with ${counted(packages.length, 'package')}.`);
}

function reportWritten({ packages, stale, secrets }: Outcome, out: string): void {
  const written = packages.filter(({ state }) => state !== 'current');
  const created = packages.filter(({ createdTable }) => createdTable);
  for (const file of stale) tell(`Removed ${file}, which is no longer in the metadata.`);
  if (created.length > 0) tell(`Created ${counted(created.length, 'table')}.`);
  const unchanged = packages.length - written.length;
  tell(
    `Wrote ${counted(written.length, 'package')} to ${out}${unchanged > 0 ? `; ${unchanged} had not changed` : ''}.`,
  );
  if (secrets.length > 0) tell(`The packages hold no password. To run them, set ${secrets.join(' and ')}.`);
}

async function generate(file: string, options: FileOptions & { readonly json?: boolean }): Promise<void> {
  // Only one package is alive at a time, but V8 would let garbage grow to four times the live heap.
  setFlagsFromString('--heap-growing-percent=40');
  const { generateFromFile } = await import('../generator/generate-from-file.ts');
  const outcome = await generateFromFile(file, options).catch((error: unknown): Outcome => {
    if (!(error instanceof UserError)) throw error;
    return { packages: [], stale: [], errors: [error.message], warnings: [], secrets: [] };
  });
  if (options.json) printJson(outcome);
  for (const warning of outcome.warnings) tell(`warning: ${warning}`);
  for (const error of outcome.errors) tell(`error: ${error}`);
  if (outcome.errors.length > 0)
    throw new UserError(`${counted(outcome.errors.length, 'error')}, so no package was written.`);
  (options.check ? reportCheck : reportWritten)(outcome, options.out);
}

export function addGenerateCommand(program: Command): void {
  program
    .command('generate')
    .description('write one package for each table that a metadata file lists')
    .argument('<metadata>', 'the JSON file')
    .requiredOption('--out <folder>', 'where the packages go')
    .option('--check', 'write nothing, and exit with 1 if the folder is out of date')
    .option('--create-tables', 'create the destination tables that are missing')
    .option('--keep-stale', 'keep generated packages that the metadata does not list')
    .option('--json', 'print one JSON value')
    .action(generate);
}
