import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { automaticConcurrency, type PackageDocument, qualifiedName, type Variable } from '@millrace/shared/document';
import pLimit from 'p-limit';
import { configureOrThrow, warningsAmong } from '../configurations/index.ts';
import { withLogProviders } from '../log-providers/index.ts';
import { portablePath } from '../portable-path.ts';
import type { Resources } from '../resources/index.ts';
import { openCallee } from '../tasks/callee.ts';
import { variablesForCallee, withCallersVariables } from '../variables/callers.ts';
import type { Execution } from '../variables/system.ts';
import { realPathOf } from '../workspace/confine.ts';
import type { OpenedPackage } from '../workspace/index.ts';
import { packageNameOf } from '../workspace/package-name.ts';
import { runChildren } from './control-flow.ts';
import { asMessage, CalleeError, execute, failureOf, reportError } from './execute.ts';
import { type Failure, Frame, positionWithin } from './frame.ts';
import { accessIn, evaluatorFor, type PackageRun, type WholeRun } from './package-run.ts';
import { raise } from './raise.ts';
import { fingerprintsOf, refuseIfChanged } from './restart/fingerprints.ts';
import { targetsOf, validate } from './validation.ts';

const concurrencyOf = ({ maxConcurrentExecutables: most = 1 }: PackageDocument): number =>
  most === automaticConcurrency ? availableParallelism() + 2 : most;

/** A package that is to run, with its parameters already given their values. */
export interface Invocation extends OpenedPackage, Pick<PackageRun, 'callStack'> {
  readonly execution: Execution;
  readonly resources: Resources;
  /** The task that calls it. */
  readonly caller?: Frame;
}

export function packageFrame(
  invocation: Invocation,
  { signal, log, cacheFolder, workbench }: WholeRun,
  positionOf: ConstructorParameters<typeof Frame>[1],
): Frame {
  const whole = { signal, log, cacheFolder, workbench };
  const { scope, execution, callStack, resources, caller } = invocation;
  const callers = caller && { store: caller.run.evaluator.store, taskId: caller.id ?? '' };
  const evaluator = evaluatorFor(invocation, whole, execution, callers);
  const { document } = evaluator.formulas;
  const run: PackageRun = {
    ...whole,
    document,
    scope,
    execution,
    callStack,
    evaluator,
    access: accessIn(whole, scope),
    slots: pLimit(concurrencyOf(document)),
    handlerQueues: new Map(),
    answers: new Map(),
  };
  return new Frame({ run, name: execution.packageName, parent: caller, resources }, positionOf);
}

/** Takes its turn at the package's targets and validates it. `work` then runs while the turn lasts. */
async function whenReady(frame: Frame, work: () => Promise<void>): Promise<void> {
  const { run, emit } = frame;
  emit.doing('Validating');
  const fingerprints = fingerprintsOf(run.evaluator.formulas);
  refuseIfChanged(frame.checkpoint, fingerprints);
  emit.event({ kind: 'opened', fingerprints });
  await frame.resources.turns.during(
    await targetsOf(run),
    (text) => emit.waiting(text),
    () => validate(frame).then(work),
  );
}

/** Runs a package, and gives the failure that its caller is to have. Only a cancel is thrown. */
export async function invoke(frame: Frame): Promise<Failure | undefined> {
  const { run, emit, name } = frame;
  if (frame.settings.disabled) {
    emit.warning(`${name} is disabled, so nothing in it was run.`);
    emit.event({ kind: 'ended', state: 'succeeded' });
    return undefined;
  }
  let hasStarted = false;
  async function start(): Promise<void> {
    hasStarted = true;
    await raise(frame, { event: 'OnPreValidate' });
    await raise(frame, { event: 'OnPostValidate' });
    await execute(frame, () => runChildren(frame));
  }
  try {
    await withLogProviders({ run, at: emit.at, caller: frame.parent?.run }, () => whenReady(frame, start));
    return frame.absorbsErrors ? undefined : (frame.failure ?? frame.heldBack);
  } catch (error) {
    if (hasStarted || run.signal.aborted) throw error;
    const refusal = failureOf(frame, error);
    await reportError(frame, refusal);
    emit.event({ kind: 'ended', state: 'failed', error: asMessage(refusal) });
    return refusal;
  }
}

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

/** Runs the package in `file` for a task, and throws the failure that it ends with. */
export async function callPackage(
  caller: Frame,
  file: string,
  withArguments: (callee: OpenedPackage) => Promise<OpenedPackage>,
): Promise<void> {
  const { run } = caller;
  const { scope, callStack } = run;
  const callee = await withArguments(
    await openCallee({ scope, environment: run.evaluator.formulas.environment, callStack }, file),
  );
  const { evaluator, workbench, signal } = run;
  const execution = { id: run.execution.id, packageName: packageNameOf(basename(file)), startedAt: new Date() };
  const configured = await configureOrThrow(
    { ...callee, document: withCallersVariables(callee.document, await variablesAt(caller)) },
    { caller: { evaluator, taskId: caller.id ?? '' }, execution, workbench, signal },
  );
  for (const warning of warningsAmong(configured.problems)) caller.emit.warning(warning);
  const step = { call: portablePath(realPathOf(scope.root), file) };
  const failure = await caller.resources.forCallee((resources) => {
    const invocation = { ...configured, execution, callStack: [...callStack, file], resources, caller };
    return invoke(packageFrame(invocation, run, (overhear) => positionWithin(caller, step, overhear)));
  });
  if (failure) throw new CalleeError(basename(file), failure);
}
