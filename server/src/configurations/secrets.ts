import { Secrets } from '../events/secrets.ts';
import type { Scope } from '../workspace/index.ts';

/** Adds the passwords that configurations have given to those that no message may show. */
export function secretsOf({ passwords = {} }: Scope, secrets = new Secrets()): Secrets {
  for (const password of Object.values(passwords)) secrets.add(password);
  return secrets;
}
