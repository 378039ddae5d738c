import { UserError } from '../user-error.ts';
import type { Scope } from '../workspace/index.ts';

/** A configuration's file, table or variable is not there, as opposed to being unreadable or forbidden. */
export class MissingSource extends UserError {}

/** As on Windows, a variable that is empty is not set. */
export function environmentValue({ allowedVariables }: Scope, name: string): string {
  if (/^MILLRACE_/i.test(name)) throw new UserError(`${name} is one of Millrace's own variables. Use another name.`);
  if (allowedVariables && !allowedVariables.includes(name))
    throw new UserError(`The server may not read the environment variable ${name}. Start it with --allow-env ${name}.`);
  const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
  if (!value) throw new MissingSource(`The environment variable ${name} is not set. Set it before starting Millrace.`);
  return value;
}
