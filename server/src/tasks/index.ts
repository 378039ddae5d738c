import { UserError } from '../user-error.ts';
import { dataFlowRunner } from './data-flow.ts';
import { executePackageRunner } from './execute-package.ts';
import { executeSqlRunner } from './execute-sql.ts';
import { expressionRunner } from './expression.ts';
import { forLoopRunner } from './for-loop.ts';
import { foreachFileRunner } from './foreach-file.ts';
import { foreachRowRunner } from './foreach-row.ts';
import type { TaskRunner } from './runner.ts';
import { eventHandlerRunner, sequenceRunner } from './sequence.ts';

export type * from './runner.ts';

const runners: readonly TaskRunner[] = [
  dataFlowRunner,
  executeSqlRunner,
  expressionRunner,
  executePackageRunner,
  sequenceRunner,
  foreachFileRunner,
  foreachRowRunner,
  forLoopRunner,
  eventHandlerRunner,
];

export function runnerOf(kind: string): TaskRunner {
  const runner = runners.find((candidate) => candidate.kind === kind);
  if (!runner) throw new UserError(`Millrace cannot run a task of the kind "${kind}".`);
  return runner;
}
