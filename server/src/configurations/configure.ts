import { configurationsInForce } from '@millrace/shared/document';
import { UserError } from '../user-error.ts';
import type { OpenedPackage } from '../workspace/index.ts';
import type { Problem } from './applier.ts';
import type { Configured, ConfigureOptions } from './open.ts';
import { openingFormulas } from './opening-formulas.ts';

/**
 * The package with the values that it starts a run with: those of `--set`, of its configurations, and of the expressions
 * that are evaluated as it opens. Only a wrong setting or a cancel is thrown.
 */
export async function configure(opened: OpenedPackage, options: ConfigureOptions = {}): Promise<Configured> {
  const { document, environment, scope } = opened;
  const hasSettings = Object.keys({ ...scope.inheritedSettings, ...options.settings }).length > 0;
  if (!hasSettings && configurationsInForce(document).length === 0 && openingFormulas(opened).length === 0)
    return {
      document,
      environment,
      scope,
      problems: [],
      tableConnections: [],
      applied: new Map(),
      isProvisional: false,
    };
  // The engine and SSIS's format take time to load, and most packages need neither here.
  const { open } = await import('./open.ts');
  return open(opened, options);
}

export const refusalAmong = (problems: readonly Problem[]): string | undefined =>
  problems.flatMap(({ severity, message }) => (severity === 'error' ? message : [])).join('\n') || undefined;

export const warningsAmong = (problems: readonly Problem[]): string[] =>
  problems.flatMap(({ severity, message }) => (severity === 'warning' ? message : []));

export async function configureOrThrow(opened: OpenedPackage, options?: ConfigureOptions): Promise<Configured> {
  const configured = await configure(opened, options);
  const refusal = refusalAmong(configured.problems);
  if (refusal) throw new UserError(refusal);
  return configured;
}
