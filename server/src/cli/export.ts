import type { Command } from 'commander';
import { type ConversionOptions, printFailure } from './conversion.ts';
import { print, printJson, reportingAsJson } from './output.ts';

async function exportPaths(paths: string[], { out, overwrite, json }: ConversionOptions): Promise<void> {
  const { exportFiles } = await import('../ssis/index.ts');
  const packages = await reportingAsJson(json, () => exportFiles(paths, out, overwrite));
  for (const entry of packages) {
    if ('error' in entry) printFailure(entry);
    else if (!json) print([entry.file, ...entry.notes.map((note) => `  ${note}`)].join('\n'));
  }
  if (json) printJson({ packages });
}

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('write packages as SSIS .dtsx files')
    .argument('<paths...>', 'packages, or folders of them')
    .requiredOption('--out <folder>', 'where the .dtsx files go')
    .option('--overwrite', 'replace files that are already there')
    .option('--json', 'print one JSON value')
    .action(exportPaths);
}
