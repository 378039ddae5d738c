import type { Imported } from '@millrace/shared/api';
import type { Command } from 'commander';
import { type ConversionOptions, printFailure } from './conversion.ts';
import { print, printJson, reportingAsJson, tell } from './output.ts';

function summaryOf(packages: readonly Imported[]): string {
  const imported = packages.filter((entry) => 'file' in entry);
  const flows = imported.flatMap(({ dataFlows }) => dataFlows);
  const whole = flows.filter(({ unsupported }) => unsupported.length === 0).length;
  const share = flows.length > 0 ? ` (${Math.floor((100 * whole) / flows.length)}%)` : '';
  return `Imported ${imported.length} of ${packages.length}. Data flows with no placeholder: ${whole} of ${flows.length}${share}.`;
}

async function importPaths(paths: string[], { out, overwrite = false, json }: ConversionOptions): Promise<void> {
  const { folderDestination, importProjects, projectsAt } = await import('../ssis/index.ts');
  const packages = await reportingAsJson(json, async () => {
    const projects = await Promise.all(paths.map(projectsAt));
    return importProjects(projects.flat(), folderDestination(out, overwrite));
  });
  for (const entry of packages) {
    if ('error' in entry) printFailure(entry);
    else if (!json) print([entry.file, ...entry.report.map(({ message }) => `  ${message}`)].join('\n'));
  }
  if (json) printJson({ packages });
  tell(summaryOf(packages));
}

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('convert SSIS packages, and list what needs a person')
    .argument('<paths...>', '.dtsx or .ispac files, or folders of them')
    .requiredOption('--out <folder>', 'where the packages go')
    .option('--overwrite', 'replace packages, project connections and parameters that are already there')
    .option('--json', 'print one JSON value')
    .action(importPaths);
}
