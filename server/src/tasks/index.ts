import { UserError } from '../user-error.ts';
import { foreachRowRunner, forLoopRunner, sequenceRunner } from './containers.ts';
import type { TaskRunner } from './context.ts';
import { dataFlowRunner } from './data-flow.ts';
import { executePackageRunner } from './execute-package.ts';
import { executeSqlRunner } from './execute-sql.ts';
import { expressionRunner } from './expression.ts';
import { foreachFileRunner } from './foreach-file.ts';

export type * from './context.ts';

const runners: readonly TaskRunner[] = [
  dataFlowRunner,
  executeSqlRunner,
  expressionRunner,
  executePackageRunner,
  sequenceRunner,
  foreachFileRunner,
  foreachRowRunner,
  forLoopRunner,
];

export function runnerOf(kind: string): TaskRunner {
  const runner = runners.find((candidate) => candidate.kind === kind);
  if (!runner) throw new UserError(`Millrace cannot run a task of the kind "${kind}".`);
  return runner;
}
