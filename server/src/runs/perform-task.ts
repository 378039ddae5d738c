import { setTimeout } from 'node:timers/promises';
import { analyzeAtStart, Formulas } from '@millrace/shared/analysis';
import type { Id, Task } from '@millrace/shared/document';
import { isWithin } from '@millrace/shared/runs';
import { refuseIfInvalid } from '../invalid-package.ts';
import { flushLogs } from '../log-providers/index.ts';
import { type Control, runnerOf } from '../tasks/index.ts';
import { valuesForTask } from '../variables/answers.ts';
import { guidOfTask } from '../variables/system.ts';
import { TaskVariables } from '../variables/task-variables.ts';
import { callPackage } from './call.ts';
import { runChildren } from './control-flow.ts';
import { failureOf } from './execute.ts';
import type { Frame } from './frame.ts';
import { forEach, repeat } from './loops.ts';
import { raise } from './raise.ts';
import { remember } from './restart/remember.ts';

const controlOf = (frame: Frame): Control => ({
  runChildren: () => runChildren(frame),
  forEach: (items) => forEach(frame, items),
  repeat: (condition, step) => repeat(frame, condition, step),
  remember: (look) => remember(frame, look),
  call: (file, prepare) => callPackage(frame, file, prepare),
});

const variablesOf = ({ run, id, emit, notices }: Frame): TaskVariables =>
  new TaskVariables(run.evaluator, id, emit, (variable, value) => {
    const values = {
      VariableDescription: variable.description ?? '',
      VariableID: guidOfTask(run.execution.packageName, variable.id),
      VariableName: variable.name,
      VariableValue: value ?? '',
    };
    notices.push({ event: 'OnVariableValueChanged', values });
  });

function noteRetainedSessions({ emit }: Frame, task: Task, formulas: Formulas): void {
  const ids = new Set([task, ...Object.values(task.components)].flatMap(({ connection }) => connection ?? []));
  for (const { name, shared, retainSameConnection } of [...ids].flatMap((id) => formulas.connection(id) ?? []))
    if (retainSameConnection) emit.event({ kind: 'retained', connection: name, isShared: shared });
}

/** Validates the task with the values of now, and hands it to its runner. */
async function performOnce(frame: Frame, id: Id, task: Task): Promise<string | undefined> {
  const { run, emit } = frame;
  const { document, scope, evaluator, log, answers, signal } = run;
  await raise(frame, { event: 'OnPreValidate' });
  const { environment, passwords } = await valuesForTask(scope, evaluator, id);
  const analysis = analyzeAtStart(document, environment, id);
  // Data flows are validated later, after their sources have been described.
  if (Object.keys(task.components).length === 0) refuseIfInvalid(analysis, task);
  await raise(frame, { event: 'OnPostValidate' });
  const formulas = new Formulas(document, environment);
  noteRetainedSessions(frame, task, formulas);
  const access = log.secrets.guard(run.access, passwords);
  // A task may read the log, as a mail that attaches it does.
  await flushLogs(run);
  return runnerOf(task.kind).run({
    id,
    task,
    properties: analysis.tasks.get(id)?.properties ?? {},
    variables: variablesOf(frame),
    resources: frame.resources.forTask({ access, formulas, emit, connectionId: task.connection }),
    emit,
    signal,
    control: controlOf(frame),
    known: { formulas, answers },
  });
}

/** Does a task's work, and tries again as it is set to. It never repeats an attempt that saved something, or may have. */
export async function performTask(frame: Frame): Promise<string | undefined> {
  const { id = '', task, run, emit } = frame;
  const { times = 0, seconds = 0 } = (!frame.isContainer && frame.settings.retry) || {};
  if (times === 0) return performOnce(frame, id, task as Task);

  let unsettled = 0;
  const stopListening = run.log.listen({
    hear({ kind, at }) {
      if (!isWithin(at, emit.at)) return;
      if (kind === 'committing' || kind === 'enlisted') unsettled++;
      if (kind === 'undone') unsettled--;
    },
  });
  try {
    for (let attempt = 1; ; attempt++) {
      try {
        return await performOnce(frame, id, task as Task);
      } catch (error) {
        if (attempt > times || run.signal.aborted) throw error;
        if (unsettled > 0) {
          emit.warning(`${frame.name} is not tried again, since some of its work may stand.`);
          throw error;
        }
        emit.warning(
          `${failureOf(frame, error).message} Attempt ${attempt + 1} of ${times + 1} follows in ${seconds} s.`,
        );
        await setTimeout(seconds * 1000, undefined, { signal: run.signal });
      }
    }
  } finally {
    stopListening();
  }
}
