import { connectionOf, type Formula, type Formulas } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import { UserError } from '../user-error.ts';
import type { Scope } from './scope.ts';
import { secretKey } from './secrets.ts';

const loginProperties = ['connectionString', 'user', 'host', 'port', 'instance'];

const readsSensitive = ({ inputs }: Formula): boolean => inputs.some(({ sensitive }) => sensitive);

/** All that decides where a connection sends the sensitive parameters that its expressions read, if they read any. */
export function sensitiveUseOf(formulas: Formulas, id: Id): string | undefined {
  const connection = connectionOf(formulas.document, formulas.environment, id);
  const own = formulas.of({ connection: id });
  if (!connection || !own.some(readsSensitive)) return undefined;
  const deciding = own.filter((each) => readsSensitive(each) || loginProperties.includes(each.property ?? ''));
  return JSON.stringify([secretKey({ ...connection, secret: undefined }), ...deciding.map(({ key }) => key)]);
}

/** A server's environment holds these values, so an edit in the browser must not be able to send them elsewhere. */
export function requireKnownUse({ sensitiveUses }: Scope, formulas: Formulas, id: Id): void {
  const inputs = formulas.of({ connection: id }).flatMap((formula) => formula.inputs);
  const secret = inputs.find(({ sensitive, value }) => sensitive && value !== null);
  if (!secret || !sensitiveUses || sensitiveUses.includes(sensitiveUseOf(formulas, id) ?? '')) return;
  throw new UserError(
    `${formulas.connection(id)?.name} reads the sensitive ${secret.name}, and its server, user or expressions have changed since Millrace started. Restart Millrace to accept the change, or remove the expression and type the password.`,
  );
}
