#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import { messageOf, UsageError } from '../user-error.ts';
import { addEvalCommand } from './eval.ts';
import { addExportCommand } from './export.ts';
import { addGenerateCommand } from './generate.ts';
import { addImportCommand } from './import.ts';
import { addInitCommand } from './init.ts';
import { addInspectCommand } from './inspect.ts';
import { addMergeCommand } from './merge.ts';
import { tell } from './output.ts';
import { addRefreshCommand } from './refresh.ts';
import { addRunCommand } from './run.ts';
import { addServeCommand } from './serve.ts';
import { addValidateCommand } from './validate.ts';

const program = new Command('millrace')
  .description('Design, validate and run data flows.')
  .version(packageJson.version)
  .option('--stack', 'show the stack trace of a failure')
  .exitOverride();

const commands = [
  addServeCommand,
  addInitCommand,
  addValidateCommand,
  addRefreshCommand,
  addRunCommand,
  addInspectCommand,
  addEvalCommand,
  addGenerateCommand,
  addImportCommand,
  addExportCommand,
  addMergeCommand,
];
for (const addCommand of commands) addCommand(program);

/** Says what went wrong, unless commander already has, and gives the exit status. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (program.opts().stack) console.error(error);
  else tell(`millrace: ${messageOf(error)}`);
  return error instanceof UsageError ? 2 : 1;
}

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});
