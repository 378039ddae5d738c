import { resolve } from 'node:path';
import { counted } from '@millrace/shared/wording';
import { type Command, InvalidArgumentError } from 'commander';
import { portablePath } from '../portable-path.ts';
import { UserError } from '../user-error.ts';
import { print } from './output.ts';

function runsBack(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number, such as 1.');
  return Number(text);
}

async function printLog(file: string, { back }: { readonly back: number }): Promise<void> {
  const [{ Narrator }, { History }, { workspaceRootOf }, { formatLine }] = await Promise.all([
    import('@millrace/shared/runs/timeline'),
    import('../jobs/history.ts'),
    import('../workspace/document-files.ts'),
    import('./log-lines.ts'),
  ]);
  const root = workspaceRootOf(file);
  const [history, narrator] = [new History(root), new Narrator()];
  const ids = await history.idsOf(portablePath(root, resolve(file)));
  const id = ids[back];
  if (id === undefined) throw new UserError(`The history has ${counted(ids.length, 'run')} of ${file}.`);
  let untold = (await history.get(id))?.error?.message;
  let hasLog = false;
  for await (const { event } of history.events(id)) {
    const line = narrator.lineFor(event);
    if (line) print(formatLine(line));
    if (line?.text === untold) untold = undefined;
    hasLog = true;
  }
  if (!hasLog) throw new UserError(`That run of ${file} has no log. The designer's Runs panel shows its record.`);
  if (untold) print(untold);
}

export function addLogCommand(program: Command): void {
  program
    .command('log')
    .description("print the log of a package's latest run")
    .argument('<file>', 'the package')
    .option('--back <count>', 'go this many runs further back', runsBack, 0)
    .action(printLog);
}
