import { type Command, InvalidArgumentError, Option } from 'commander';
import { isMemorySize } from '../memory-size.ts';
import { collectPair } from './options.ts';

export interface RunOptions {
  readonly set?: Readonly<Record<string, string>>;
  readonly connection?: Readonly<Record<string, string>>;
  readonly memory?: string;
  readonly resume?: boolean;
  readonly repeat?: readonly string[];
  readonly skip?: readonly string[];
  readonly json?: boolean;
}

function memorySize(text: string): string {
  if (!isMemorySize(text)) throw new InvalidArgumentError('Give a size such as 1GB or 500MB.');
  return text;
}

const ruling = (flags: string, description: string): Option =>
  new Option(flags, description)
    .argParser((name, earlier: string[] = []) => [...earlier, name])
    .implies({ resume: true });

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('run a package')
    .argument('<file>', 'the package')
    .option('--set <name=value>', 'give a parameter or variable a value; repeatable', collectPair)
    .option('--connection <name=string>', "replace a connection's string or file path; repeatable", collectPair)
    .option('--memory <size>', 'spill to disk to stay near this much memory, such as 1GB', memorySize)
    .option('--resume', "continue the package's last failed or killed run, without the tasks that it finished")
    .addOption(ruling('--repeat <task>', 'when resuming, run again a task whose outcome is unknown; repeatable'))
    .addOption(ruling('--skip <task>', 'when resuming, take such a task as finished; repeatable'))
    .option('--json', 'print the run as JSON')
    .action(async (file: string, options: RunOptions) => {
      // The child loads the engine while this process reads the package.
      const worker = new (await import('../jobs/worker.ts')).Worker();
      try {
        await (await import('./run-in-terminal.ts')).runInTerminal(worker, file, options);
      } finally {
        await worker.stop();
      }
    });
}
