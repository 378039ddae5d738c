import { refuse } from '@millrace/shared/editing';
import { accountOf, type Run } from '@millrace/shared/runs';
import { performRun } from '../jobs/perform-run.ts';
import { newRun } from '../jobs/run-ids.ts';
import { isMemorySize } from '../memory-size.ts';
import { portablePath } from '../portable-path.ts';
import { Workbenches } from '../resources/workbenches.ts';
import { UserError } from '../user-error.ts';
import { withOverrides } from '../workspace/index.ts';
import { requireKnownOptions, requireText } from './arguments.ts';
import type { RunOptions, RunResult } from './contract/run.ts';
import type { Draft } from './draft.ts';
import { EventFeed, rowsByName } from './events.ts';

function checkOptions(options: RunOptions): void {
  requireKnownOptions(options, ['set', 'connections', 'memory', 'resume', 'onEvent', 'signal']);
  const { set, connections, memory, resume } = options;
  for (const [name, value] of [set, connections].flatMap((each) => Object.entries(each ?? {})))
    requireText(value, name);
  if (memory !== undefined && !isMemorySize(memory)) refuse("Give memory as a size, such as '1GB' or '500MB'.");
  if (typeof resume === 'object') requireKnownOptions(resume, ['repeat', 'skip']);
}

function resultOf(run: Run): RunResult {
  const { id, milliseconds, variables } = run;
  return {
    id,
    milliseconds,
    tasks: Object.values(run.tasks).map(({ name, state, milliseconds }) => ({ name, state, milliseconds })),
    rows: rowsByName(Object.values(run.components).filter((component) => component.package === undefined)),
    leftOut: run.leftOut.map(({ name, kind, output, rows }) => ({ component: name, kind, output, rows })),
    variables,
    warnings: run.warnings.map(({ message }) => message),
  };
}

/** Runs in this process and not in a child, since a custom component's functions cannot cross to one. */
export async function runDraft(draft: Draft, options: RunOptions): Promise<RunResult> {
  checkOptions(options);
  const { set: settings, connections = {}, memory: memoryLimit, onEvent } = options;
  const { document, environment, scope, warnings } = withOverrides(draft.opened, connections);
  const { workspace, components } = environment;
  const started = newRun(portablePath(scope.root, draft.file));
  const resume = options.resume === true ? {} : options.resume || undefined;
  const feed = onEvent && new EventFeed(onEvent);
  const signal = AbortSignal.any([options.signal, feed?.failure].filter((each) => each !== undefined));
  const workbenches = new Workbenches();
  const run = await performRun(
    { kind: 'run', document, workspace, scope, run: started, settings, memoryLimit, resume, warnings },
    { workbenches, signal, components },
    feed,
  ).finally(() => workbenches.close());

  feed?.failure.throwIfAborted();
  if (run.status !== 'succeeded')
    throw new UserError(`${run.error?.message ?? 'The run was cancelled.'} ${accountOf(run)}`.trimEnd());
  return resultOf(run);
}
