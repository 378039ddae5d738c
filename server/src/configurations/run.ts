import type { ComponentDefinition } from '@millrace/shared/components';
import { messageOf } from '../user-error.ts';
import type { Declarations } from '../variables/system.ts';
import { environmentFor, type Scope } from '../workspace/index.ts';
import { configure, refusalAmong, warningsAmong } from './configure.ts';
import type { ConfigureOptions } from './open.ts';

interface Request extends Declarations, Pick<ConfigureOptions, 'settings'> {
  readonly scope: Scope;
  readonly warnings?: readonly string[];
}

/** A run's request with its settings and configurations applied. With a `refusal`, nothing in it may be run. */
export async function configureRequest<Given extends Request>(
  request: Given,
  { components, ...options }: ConfigureOptions & { readonly components?: readonly ComponentDefinition[] },
): Promise<Given & { readonly refusal?: string }> {
  const { workspace, settings, warnings = [] } = request;
  try {
    const environment = { ...environmentFor(request.scope), workspace, ...(components && { components }) };
    const { document, scope, problems, ...configured } = await configure(
      { ...request, environment },
      { ...options, settings },
    );
    return {
      ...request,
      document,
      workspace: configured.environment.workspace,
      scope,
      warnings: [...warnings, ...warningsAmong(problems)],
      refusal: refusalAmong(problems),
    };
  } catch (error) {
    return { ...request, refusal: messageOf(error) };
  }
}
