import { Command } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import { addEvalCommand } from './eval.ts';
import { addExportCommand } from './export.ts';
import { addGenerateCommand } from './generate.ts';
import { addImportCommand } from './import.ts';
import { addInitCommand } from './init.ts';
import { addInspectCommand } from './inspect.ts';
import { addLogCommand } from './log.ts';
import { addMergeCommand } from './merge.ts';
import { addRefreshCommand } from './refresh.ts';
import { addRunCommand } from './run.ts';
import { addServeCommand } from './serve.ts';
import { addValidateCommand } from './validate.ts';

export const program = new Command('millrace')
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
  addLogCommand,
  addInspectCommand,
  addEvalCommand,
  addGenerateCommand,
  addImportCommand,
  addExportCommand,
  addMergeCommand,
];
for (const addCommand of commands) addCommand(program);
