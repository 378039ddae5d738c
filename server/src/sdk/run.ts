import { accountOf, type Run } from '@millrace/shared/runs';
import { performRun } from '../jobs/perform-run.ts';
import { newRun } from '../jobs/run-ids.ts';
import { portablePath } from '../portable-path.ts';
import { Workbenches } from '../resources/workbenches.ts';
import { UserError } from '../user-error.ts';
import type { RunOptions } from './contract/package.ts';
import type { RunResult } from './contract/values.ts';
import type { Draft } from './draft.ts';

/** Components of one name, in different data flows, are added up. Those of called packages are not counted. */
function rowsByName({ components }: Run): Record<string, number> {
  const totals = new Map<string, number>();
  for (const { name, rows, package: callee } of Object.values(components)) {
    if (rows !== undefined && callee === undefined) totals.set(name, (totals.get(name) ?? 0) + rows);
  }
  return Object.fromEntries(totals);
}

/** Runs in this process and not in a child, since a custom component's functions cannot cross to one. */
export async function runDraft({ document, environment, scope, file }: Draft, options: RunOptions): Promise<RunResult> {
  const { workspace, components } = environment;
  const { set: settings, signal = new AbortController().signal } = options;
  const started = newRun(portablePath(scope.root, file));
  const workbenches = new Workbenches();
  const run = await performRun(
    { kind: 'run', document, workspace, scope, run: started, settings },
    { workbenches, signal, components },
  ).finally(() => workbenches.close());

  if (run.status !== 'succeeded')
    throw new UserError(`${run.error?.message ?? 'The run was cancelled.'} ${accountOf(run)}`.trimEnd());
  const warnings = run.warnings.map(({ message }) => message);
  const leftOut = run.leftOut.map(({ name, kind, output, rows }) => ({ component: name, kind, output, rows }));
  return { milliseconds: run.milliseconds, rows: rowsByName(run), leftOut, variables: run.variables, warnings };
}
