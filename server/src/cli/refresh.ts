import { type Command, InvalidArgumentError } from 'commander';
import type { RefreshReport } from '../repair/refresh-file.ts';
import { collect } from './options.ts';
import { print, printJson, reportingAsJson } from './output.ts';

interface Options {
  readonly check?: boolean;
  readonly json?: boolean;
  readonly rename?: ReadonlyMap<string, string>;
  readonly removed?: readonly string[];
}

const headlines: Record<RefreshReport['outcome'], string> = {
  current: 'up to date',
  drifted: 'out of date',
  refreshed: 'refreshed',
  undecided: 'left as it was, until you decide',
  unreadable: 'could not be checked',
};

function printReport({ file, outcome, changes, errors, warnings = [] }: RefreshReport): void {
  print(`${file}: ${headlines[outcome]}`);
  for (const { component, subject, message, touches } of changes) {
    print(`  ${component} (${subject}): ${message}`);
    for (const touch of touches) print(`    ${touch}`);
  }
  for (const error of errors) print(`  error: ${error}`);
  for (const warning of warnings) print(`  warning: ${warning}`);
}

async function refresh(paths: string[], { check, json, rename, removed }: Options): Promise<void> {
  const { packageFilesAt } = await import('../preflight/validate-files.ts');
  const { refreshFile } = await import('../repair/refresh-file.ts');
  const packages: RefreshReport[] = [];
  for (const file of await reportingAsJson(json, () => packageFilesAt(paths))) {
    const report = await refreshFile(file, { check, renames: rename, removed });
    packages.push(report);
    if (!json) printReport(report);
    if (report.outcome === 'drifted' || report.errors.length > 0) process.exitCode = 1;
  }
  if (json) printJson({ packages });
}

function addRename(text: string, earlier: Options['rename']): Options['rename'] {
  const [, from, to] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!from || !to) throw new InvalidArgumentError('Write it as OLD=NEW.');
  return new Map(earlier).set(from, to);
}

export function addRefreshCommand(program: Command): void {
  program
    .command('refresh')
    .description('bring packages up to date with their tables, queries and files')
    .argument('<paths...>', 'packages, or folders of them')
    .option('--check', 'change nothing, and exit with 1 if anything has drifted')
    .option('--rename <old=new>', 'a column that was renamed (repeatable)', addRename)
    .option('--removed <name>', 'a column that is gone, whose mappings go too (repeatable)', collect)
    .option('--json', 'print one JSON value')
    .action(refresh);
}
