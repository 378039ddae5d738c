import { resolve } from 'node:path';
import { dataFlowIds, graphOf, type PackageDocument, type Task } from '@millrace/shared/document';
import { accountOf, accountOfStopped, leftOutPhrase, type Run } from '@millrace/shared/runs';
import { counted, formatCount } from '@millrace/shared/wording';
import { removeAbandonedScratch } from '../disk/scratch.ts';
import { newRun } from '../jobs/run-ids.ts';
import { supervise } from '../jobs/supervise.ts';
import type { Worker } from '../jobs/worker.ts';
import { portablePath } from '../portable-path.ts';
import { UserError } from '../user-error.ts';
import { declaredAs } from '../variables/settings.ts';
import { openPackage } from '../workspace/index.ts';
import { printableLine, printJson, tell } from './output.ts';
import type { RunOptions } from './run.ts';

const { stderr } = process;
const stopSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const seconds = ({ milliseconds }: { milliseconds: number }): string => `${(milliseconds / 1000).toFixed(1)} s`;

function showProgress(run: Run | undefined): void {
  if (!stderr.isTTY) return;
  const { text = '', rows, percent } = run?.activity ?? {};
  const amount = rows === undefined ? percent && `${Math.floor(percent)}%` : counted(rows, 'row');
  const line = run ? [seconds(run), text, amount].filter(Boolean).join('  ') : '';
  stderr.write(`\r${printableLine(line).slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
}

/** A line for each path that was counted, from the sources on. */
function pathLines({ rowCounts }: Run, document: PackageDocument): string[] {
  const routes = dataFlowIds(document).flatMap((taskId) => {
    const task = document.tasks[taskId] as Task;
    const graph = graphOf(task);
    const paths = graph.order.flatMap((id) => graph.pathsAt('output', id));
    return paths.flatMap(({ id, from, to }) => {
      const port = from.port === 'Output' ? '' : ` (${from.port})`;
      const route = `${task.components[from.component]?.name}${port} → ${task.components[to.component]?.name}`;
      const rows = rowCounts[id];
      return rows === undefined ? [] : { count: formatCount(rows), route };
    });
  });
  const width = Math.max(...routes.map(({ count }) => count.length));
  return routes.map(({ count, route }) => `  ${count.padStart(width)}  ${route}`);
}

/** A line for each task, unless the package is only one. A failure is told in full elsewhere. */
function taskLines({ tasks, error, warnings }: Run): string[] {
  const entries = Object.values(tasks);
  return (entries.length > 1 ? entries : []).map((task) => {
    const { name, depth, state, starts, message } = task;
    const isTold = message === undefined || [error, ...warnings].some((each) => each?.message === message);
    const notes = [...(starts > 1 ? [`${starts} times`] : []), ...(isTold ? [] : [message])].join(', ');
    const time = starts > 0 ? seconds(task) : '';
    return `  ${state.padEnd(9)} ${time.padStart(8)}  ${'  '.repeat(depth)}${name}${notes && ` (${notes})`}`;
  });
}

/** A line for each kind of row that went nowhere, with the first of those whose text was kept. */
const leftOutLines = ({ leftOut }: Run): string[] =>
  leftOut.flatMap((entry) => [
    `  ${entry.name} ${leftOutPhrase(entry)}.`,
    ...(entry.samples ?? []).slice(0, 5).map(({ source, text }) => `    ${source}: ${printableLine(text)}`),
  ]);

/** The message of a run that was cut off has the account in it already. */
function failureOf(run: Run): string {
  if (!run.error) return `The run was cancelled. ${accountOfStopped(run)}`;
  const [{ message }, account] = [run.error, accountOf(run)];
  return message.includes(account) ? message : `${message}\n${account}`;
}

export async function runInTerminal(worker: Worker, file: string, options: RunOptions): Promise<void> {
  const cancellation = new AbortController();
  const cancel = (): void => cancellation.abort();
  let told = 0;
  const follow = (run: Run, isOver = false): void => {
    if (isOver || run.log.length > told) showProgress(undefined);
    for (const { message } of run.log.slice(told)) tell(message);
    told = run.log.length;
    if (!isOver) showProgress(run);
  };
  const runToEnd = async (): Promise<{ run: Run; document: PackageDocument }> => {
    await removeAbandonedScratch();
    const { document, environment, scope, warnings } = await openPackage(file, options.connection);
    const { workspace } = environment;
    for (const name of Object.keys(options.set ?? {})) declaredAs({ document, workspace }, name);
    const run = newRun(portablePath(scope.root, scope.file ?? resolve(file)));
    const resume = options.resume ? { repeat: options.repeat, skip: options.skip } : undefined;
    const job = {
      document,
      workspace,
      scope,
      run,
      warnings,
      resume,
      settings: options.set,
      memoryLimit: options.memory,
    };
    return {
      document,
      run: await supervise(worker, { ...job, kind: 'run' }, cancellation.signal, { onProgress: follow }),
    };
  };

  for (const signal of stopSignals) process.on(signal, cancel);
  const { run, document } = await runToEnd().catch((error: unknown) => {
    if (options.json && error instanceof UserError) {
      printJson({ file, status: 'failed', error: { message: error.message } });
    }
    throw error;
  });
  for (const signal of stopSignals) process.off(signal, cancel);

  follow(run, true);
  const succeeded = run.status === 'succeeded';
  const lines = [
    ...run.warnings.map(({ message }) => `Warning: ${message}`),
    ...(succeeded && !options.json ? [`${file} succeeded in ${seconds(run)}.`] : []),
    ...(options.json ? [] : taskLines(run)),
    ...(succeeded && !options.json ? [...pathLines(run, document), ...leftOutLines(run)] : []),
  ];
  for (const line of lines) tell(line);
  if (options.json) printJson(run);
  if (succeeded) return;
  throw new UserError(failureOf(run));
}
