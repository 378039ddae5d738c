import { holdsPaths } from '@millrace/shared/document';
import { UserError } from '../user-error.ts';
import type { OpenedPackage } from '../workspace/index.ts';
import { configure, refusalAmong } from './configure.ts';
import type { Configured, ConfigureOptions } from './open.ts';

/**
 * A called package as far as its configurations can be known before the run. What rests on a value that is still to come
 * is checked when it is called. With `mayBeCreated`, so is a file or a table that is not there yet.
 */
export async function configureAhead(
  callee: OpenedPackage,
  options: ConfigureOptions,
  mayBeCreated: boolean,
): Promise<OpenedPackage & Pick<Configured, 'isProvisional'>> {
  const { document, environment, scope, problems, isProvisional } = await configure(callee, options);
  const stored = new Set(callee.document.configurations?.filter(holdsPaths).map(({ name }) => name));
  const certain = problems.filter(
    ({ code, configuration = '' }) => !(mayBeCreated && code === 'configuration-missing' && stored.has(configuration)),
  );
  const refusal = refusalAmong(certain);
  if (refusal) throw new UserError(refusal);
  return {
    document: isProvisional ? { ...document, delayValidation: true } : document,
    environment,
    scope,
    isProvisional,
  };
}
