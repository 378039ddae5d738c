import type { Command } from 'commander';
import type { Finding } from '../preflight/validate-files.ts';
import { collectPair } from './options.ts';
import { print, printJson, reportingAsJson } from './output.ts';

interface ValidateOptions {
  readonly offline?: boolean;
  readonly set?: Readonly<Record<string, string>>;
  readonly json?: boolean;
}

function printReport(file: string, findings: readonly Finding[]): void {
  print(findings.length === 0 ? `${file}: valid` : `${file}:`);
  for (const { severity, task, component, message, code } of findings) {
    const name = component ?? (task && !message.includes(task) ? task : undefined);
    print(`  ${severity}: ${name ? `${name}: ` : ''}${message} [${code}]`);
  }
}

async function validate(paths: string[], { json, ...options }: ValidateOptions): Promise<void> {
  const { packageFilesAt, validateFiles } = await import('../preflight/validate-files.ts');
  const packages: { file: string; diagnostics: Finding[] }[] = [];
  await reportingAsJson(json, async () => {
    for await (const { file, diagnostics } of validateFiles(packageFilesAt(paths), options)) {
      packages.push({ file, diagnostics });
      if (!json) printReport(file, diagnostics);
      if (diagnostics.some(({ severity }) => severity === 'error')) process.exitCode = 1;
    }
  });
  if (json) printJson({ packages });
}

export function addValidateCommand(program: Command): void {
  program
    .command('validate')
    .description('check packages, and their sources and destinations')
    .argument('<paths...>', 'packages, or folders of them')
    .option('--offline', 'connect to nothing, and check against the stored metadata')
    .option('--set <name=value>', 'check with this value, in each package that has the name; repeatable', collectPair)
    .option('--json', 'print one JSON value')
    .action(validate);
}
