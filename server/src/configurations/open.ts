import { type Connection, configurationsInForce, type Id } from '@millrace/shared/document';
import type { Inspect } from '../connectors/lending.ts';
import type { Workbench } from '../engine/workbench.ts';
import { Secrets } from '../events/secrets.ts';
import { withLazyWorkbench } from '../resources/workbenches.ts';
import { UsageError, UserError } from '../user-error.ts';
import { answerOrThrow } from '../variables/answers.ts';
import { designExecution } from '../variables/design-values.ts';
import { Evaluator } from '../variables/evaluator.ts';
import { applySettings, declaredAs, withSensitiveValues } from '../variables/settings.ts';
import { VariableStore } from '../variables/store.ts';
import { isInherited, isLogSetting, logSetting } from '../variables/switches.ts';
import type { Execution } from '../variables/system.ts';
import type { OpenedPackage } from '../workspace/index.ts';
import { Applier, type Problem } from './applier.ts';
import { Draft } from './draft.ts';
import { openingFormulas } from './opening-formulas.ts';
import { secretsOf } from './secrets.ts';
import type { Caller } from './sources.ts';

export interface ConfigureOptions {
  /** From `--set`. No configuration changes what they name. */
  readonly settings?: Readonly<Record<string, string>>;
  readonly caller?: Caller;
  /** Outside a run, the `System::` variables have design-time values. */
  readonly execution?: Execution;
  /** One that the run has open already. */
  readonly workbench?: () => Promise<Workbench>;
  /** Lends the caller's sessions, so that a table is read as the caller's transaction has left it. */
  readonly inspect?: Inspect;
  /** No table is read, and a file or variable that is missing here is only a warning. */
  readonly isOffline?: boolean;
  readonly signal?: AbortSignal;
}

export interface Configured extends OpenedPackage {
  /** With an error among them, the package has some of its stored values, and must not run. */
  readonly problems: readonly Problem[];
  /** By configuration: the paths of what it has set. */
  readonly applied: ReadonlyMap<string, readonly string[]>;
  /** Those of the tables that were to be read, as their expressions left them. */
  readonly tableConnections: readonly Connection[];
  /** Some value is unread, or may be another when the package is called. */
  readonly isProvisional: boolean;
}

/** Gives the ids of the variables and parameters that the settings name. */
async function takeSettings(
  draft: Draft,
  settings: Readonly<Record<string, string>>,
  workbench: () => Promise<Workbench>,
): Promise<Set<Id>> {
  if (Object.keys(settings).length === 0) return new Set();
  const stored = { document: draft.document, workspace: draft.environment.workspace };
  const named = Object.keys(settings).flatMap((name) => declaredAs(stored, name));
  const { document, workspace } = await applySettings(stored, settings, await workbench());
  Object.assign(draft, { document, environment: { ...draft.environment, workspace } });
  const all = Object.entries({ ...stored.document.variables, ...stored.document.parameters });
  return new Set(all.flatMap(([id, each]) => (named.includes(each) ? id : [])));
}

function switchLogsOff(draft: Draft, settings: Readonly<Record<string, string>>): void {
  const [misused] = Object.entries(settings).find(([name, value]) => isLogSetting(name) && value !== '') ?? [];
  if (misused)
    throw new UsageError(
      `${misused} takes no value, and switches the log off. To send it elsewhere, use --connection.`,
    );
  for (const [id, provider] of Object.entries(draft.document.logProviders ?? {})) {
    if (!(logSetting(provider.name) in settings)) continue;
    const logProviders = { ...draft.document.logProviders, [id]: { ...provider, disabled: true } };
    draft.document = { ...draft.document, logProviders };
  }
}

/** One that fails on a task is left for that task, which evaluates it again as it starts. */
async function evaluateOpening(draft: Draft, evaluator: Evaluator): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const formula of openingFormulas(draft)) {
    try {
      const { answer } = await answerOrThrow(formula, evaluator);
      if ('sets' in answer && answer.sets && !('variable' in formula.owner)) draft.set(formula.owner, answer.sets);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if ('package' in formula.owner)
        problems.push({ severity: 'error', code: 'expression-failed', message: error.message });
    }
  }
  return problems;
}

async function openWith(
  opened: OpenedPackage,
  options: ConfigureOptions,
  workbench: () => Promise<Workbench>,
): Promise<Configured> {
  const { caller, signal, inspect, execution = designExecution(opened.scope.file ?? '') } = options;
  const [draft, secrets] = [new Draft(opened), new Secrets()];
  function evaluator(): Evaluator {
    const { document, workspace } = withSensitiveValues({
      document: draft.document,
      workspace: draft.environment.workspace,
    });
    secrets.addSensitive({ document, workspace });
    const store = new VariableStore(document, caller && { store: caller.evaluator.store, taskId: caller.taskId });
    return new Evaluator(document, { ...draft.environment, workspace }, { execution, workbench, store });
  }
  const given = await takeSettings(draft, options.settings ?? {}, workbench);
  const settings = { ...opened.scope.inheritedSettings, ...options.settings };
  const inheritedSettings = Object.fromEntries(Object.entries(settings).filter(([name]) => isInherited(name)));
  draft.scope = { ...draft.scope, inheritedSettings };
  switchLogsOff(draft, settings);
  const tableConnections: Connection[] = [];
  const applier = new Applier(
    { draft, settings, secrets, caller, signal, inspect, evaluator, tableConnections },
    given,
    options.isOffline,
  );
  await applier.applyAll();
  const found = [...applier.problems, ...(await evaluateOpening(draft, evaluator()))];
  const { environment, scope } = draft;
  // Those that have been applied are taken out, which tells analysis that the values are final.
  const inForce = configurationsInForce(draft.document);
  const document = {
    ...draft.document,
    configurations: draft.document.configurations?.filter((each) => !inForce.includes(each)),
  };
  secretsOf(scope, secrets);
  const problems = found.map((problem) => ({ ...problem, message: secrets.redact(problem.message) }));
  return {
    document,
    environment,
    scope,
    problems,
    tableConnections,
    applied: applier.applied,
    isProvisional: applier.isProvisional,
  };
}

export const open = (opened: OpenedPackage, options: ConfigureOptions): Promise<Configured> =>
  withLazyWorkbench((own) => openWith(opened, options, options.workbench ?? own));
