import type { Connection, Id, PackageDocument } from '@millrace/shared/document';
import { messageOf, UserError } from '../user-error.ts';
import { type EffectiveConnection, effectiveConnection } from '../variables/effective-connection.ts';
import { environmentFor, type Scope } from '../workspace/index.ts';
import { configure } from './configure.ts';
import { secretsOf } from './secrets.ts';

/**
 * What a run would connect with: `draft` as the configurations and its expressions leave it. One that cannot be read is
 * passed over, since this may be the very connection that it waits for.
 */
export async function configuredConnection(
  scope: Scope,
  owner: PackageDocument,
  draft: Connection,
  id: Id = 'draft',
): Promise<EffectiveConnection> {
  if (!owner.configurations) return effectiveConnection(scope, owner, draft, id);
  const withDraft = { ...owner, connections: { ...owner.connections, [id]: draft } };
  const { document, scope: configured } = await configure({
    document: withDraft,
    environment: environmentFor(scope),
    scope,
  });
  const own = document.connections[id] ?? draft;
  const { connection, password = configured.passwords?.[own.secret ?? ''] } = await effectiveConnection(
    configured,
    document,
    own,
    id,
  ).catch((error: unknown) => {
    throw new UserError(secretsOf(configured).redact(messageOf(error)));
  });
  return { connection: { ...connection, secret: draft.secret, secretAsOf: draft.secretAsOf }, password };
}
