import { basename } from 'node:path';
import { qualifiedName, type Variable } from '@millrace/shared/document';
import type { Checkpoint, Step } from '@millrace/shared/runs';
import { configureOrThrow, warningsAmong } from '../configurations/index.ts';
import { portablePath } from '../portable-path.ts';
import { openCallee } from '../tasks/callee.ts';
import { variablesForCallee, withCallersVariables } from '../variables/callers.ts';
import type { Execution } from '../variables/system.ts';
import { realPathOf } from '../workspace/confine.ts';
import type { OpenedPackage } from '../workspace/index.ts';
import { packageNameOf } from '../workspace/package-name.ts';
import { CalleeError } from './execute.ts';
import type { Frame } from './frame.ts';
import { invoke, packageFrame } from './invoke.ts';
import { settleDoubts } from './restart/doubts.ts';
import { checkpointAt } from './restart/places.ts';

/** The variables that the calling task sees, with the values that the computed ones have now. */
async function variablesAt({ run: { evaluator }, id = '' }: Frame): Promise<Variable[]> {
  const variables: Variable[] = [];
  for (const variable of variablesForCallee(evaluator.formulas, id)) {
    if (variable.expression === undefined) variables.push(variable);
    else {
      // One that cannot be computed is left out, and so fails only a callee that reads it.
      const computed = await evaluator.read(qualifiedName(variable), id).catch(() => undefined);
      if (computed) variables.push({ ...variable, value: computed.value });
    }
  }
  return variables;
}

/** Gives the callee its caller's variables, and then applies its own configurations. */
async function configure(caller: Frame, callee: OpenedPackage, execution: Execution): Promise<OpenedPackage> {
  const { evaluator, workbench, signal } = caller.run;
  const inspect = caller.resources.inspector(caller.emit);
  const { problems, ...configured } = await configureOrThrow(
    { ...callee, document: withCallersVariables(callee.document, await variablesAt(caller)) },
    { caller: { evaluator, taskId: caller.id ?? '' }, execution, workbench, signal, inspect },
  );
  for (const warning of warningsAmong(problems)) caller.emit.warning(warning);
  return configured;
}

/** Takes up what a callee's own checkpoint file led to. It is logged first, so that `--resume` can settle its doubts. */
function adopt(caller: Frame, step: Step, checkpoint: Checkpoint): Checkpoint {
  caller.emit.within(step).event({ kind: 'resumed', checkpoint });
  return settleDoubts(checkpoint, {});
}

/** Runs the package in `file` for a task, and throws the failure that it ends with. */
export async function callPackage(
  caller: Frame,
  file: string,
  withArguments: (callee: OpenedPackage) => Promise<OpenedPackage>,
): Promise<void> {
  const { run, emit } = caller;
  const { scope, callStack, evaluator } = run;
  const step = { call: portablePath(realPathOf(scope.root), file) };
  const fresh = { id: run.execution.id, packageName: packageNameOf(basename(file)), startedAt: new Date() };
  const opened = await openCallee({ scope, environment: evaluator.formulas.environment, callStack }, file);
  const callee = await configure(caller, await withArguments(opened), fresh);

  const resumed = checkpointAt(caller.checkpoint, [step]);
  const own = await run.checkpointing(callee, [...emit.at, step], resumed !== undefined);
  const checkpoint = own?.checkpoint ? adopt(caller, step, own.checkpoint) : resumed;
  const { origin } = checkpoint ?? {};
  const execution = origin ? { ...fresh, id: origin.id, startedAt: new Date(origin.startedAt) } : fresh;

  const failure = await caller.resources.forCallee((resources) => {
    const invocation = { ...callee, execution, callStack: [...callStack, file], resources, caller };
    return invoke(packageFrame(invocation, run, (overhear) => ({ emit: emit.within(step, overhear), checkpoint })));
  });
  if (failure) throw new CalleeError(basename(file), failure);
  await own?.succeeded();
}
