import type { Diagnostic } from '@millrace/shared/analysis';
import { enclosingTasks, handlerAround, type Id } from '@millrace/shared/document';
import { isCallStep } from '@millrace/shared/runs';
import { refuseIfInvalid } from '../invalid-package.ts';
import { type PreflightOptions, packagesOfRun, preflight } from '../preflight/preflight.ts';
import type { Target } from '../turns/index.ts';
import type { OpenedPackage } from '../workspace/index.ts';
import type { Frame } from './frame.ts';
import { knownTargets } from './known-targets.ts';
import { accessIn, evaluatorFor, type PackageRun } from './package-run.ts';
import { checkpointAt } from './restart/places.ts';

/** The warnings that say why a run may not do what its user expects. */
const codesToRecord = /-inert$|^loop-|^(configuration-disabled|variable-computed|disposition-unused)$/;

const packageOf = ({ evaluator: { formulas }, scope }: PackageRun): OpenedPackage => ({
  document: formulas.document,
  environment: formulas.environment,
  scope,
});

function preflightOptions(run: PackageRun, lent?: Partial<PreflightOptions['run']>): PreflightOptions {
  const { signal, execution, callStack, workbench } = run;
  return { signal, run: { ...lent, execution, callStack, workbench, accessFor: (scope) => accessIn(run, scope) } };
}

/** Those of the packages that it calls count too, so that a table which it empties stays locked while they load it. */
export async function targetsOf(run: PackageRun): Promise<Target[]> {
  const targets: Target[] = [];
  for await (const { analysis, ...opened } of packagesOfRun(packageOf(run), preflightOptions(run))) {
    const { scope } = opened;
    const evaluator = evaluatorFor(opened, run, run.execution);
    targets.push(...(await knownTargets({ ...run, scope, evaluator, access: accessIn(run, scope) }, analysis)));
  }
  return targets;
}

/** What a finished task read may be gone by now. A call that was under way is checked as it goes on. */
function isBehind({ checkpoint, run }: Frame, taskId: Id | undefined): boolean {
  let reached = checkpoint;
  for (const id of enclosingTasks(run.document, taskId)) {
    reached = checkpointAt(reached, [id]);
    if (reached?.done) return true;
  }
  return Object.keys(reached?.within ?? {}).some((step) => isCallStep(JSON.parse(step)));
}

/** A data flow tells of its own drift as it starts. */
function recordWarnings({ emit }: Frame, diagnostics: readonly Diagnostic[]): void {
  for (const { code, message, place } of diagnostics) {
    if (codesToRecord.test(code))
      emit.event({ kind: 'message', severity: 'warning', message, componentId: place.component, taskId: place.task });
  }
}

/** Checks all that can be checked before any task has run. The package's handlers hear of a refusal if they are sound. */
export async function validate(frame: Frame): Promise<void> {
  const { run, emit } = frame;
  emit.doing('Validating');
  // A called package is described through its caller's sessions, whose locks it would otherwise wait for.
  const inspect = frame.parent && frame.resources.inspector(emit);
  const lent = { inspect, onRecovered: (text: string) => emit.warning(text) };
  const checked = await preflight(packageOf(run), preflightOptions(run, lent));
  const diagnostics = checked.analysis.diagnostics.filter(({ place }) => !isBehind(frame, place.task));
  const isInHandler = ({ severity, place }: Diagnostic): boolean =>
    severity === 'error' && handlerAround(run.document, place.task) !== undefined;
  if (diagnostics.some(isInHandler)) frame.settings = { ...frame.settings, disableEventHandlers: true };
  run.answers = checked.environment.answers;
  refuseIfInvalid({ ...checked.analysis, diagnostics });
  recordWarnings(frame, diagnostics);
}
