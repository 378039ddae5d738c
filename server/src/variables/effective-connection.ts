import { Formulas } from '@millrace/shared/analysis';
import type { Connection, Id, PackageDocument } from '@millrace/shared/document';
import { loginOf, Secrets } from '../events/secrets.ts';
import { withLazyWorkbench } from '../resources/workbenches.ts';
import { messageOf, UserError } from '../user-error.ts';
import { environmentFor, type Scope } from '../workspace/scope.ts';
import { valuesForConnection } from './answers.ts';
import { designExecution } from './design-values.ts';
import { Evaluator } from './evaluator.ts';
import { withSensitiveValues } from './settings.ts';

export interface EffectiveConnection {
  readonly connection: Connection;
  /** One that an expression gave, which comes before the stored one. */
  readonly password?: string;
}

/**
 * What a run would connect with, if it started now: the connection as its expressions leave it. `draft` need not be
 * saved. `id` is that of the connection which it would replace.
 */
export async function effectiveConnection(
  scope: Scope,
  owner: PackageDocument,
  draft: Connection,
  id: Id = 'draft',
): Promise<EffectiveConnection> {
  if (!draft.propertyExpressions) return { connection: draft };
  const surroundings = environmentFor(scope);
  const { document, workspace } = withSensitiveValues({
    document: { ...owner, connections: { ...owner.connections, [id]: draft } },
    workspace: surroundings.workspace,
  });
  const secrets = new Secrets();
  secrets.addSensitive({ document, workspace });
  const execution = designExecution(scope.file ?? '');
  const { environment, passwords } = await withLazyWorkbench(async (workbench) => {
    const evaluator = new Evaluator(document, { ...surroundings, workspace }, { execution, workbench });
    return valuesForConnection(scope, evaluator, id);
  }).catch((error: unknown) => {
    throw new UserError(secrets.redact(messageOf(error)));
  });
  const connection = new Formulas(document, environment).connection(id) ?? draft;
  return { connection, password: passwords.get(loginOf(connection)) };
}
