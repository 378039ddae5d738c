import { listOf } from '@millrace/shared/wording';
import { UserError } from '../user-error.ts';
import type { RunJob } from './protocol.ts';

/** What a run was given in place of the package's own values, by name alone: "--set Day". */
export function overridesOf({ settings = {}, scope, document, workspace }: RunJob): string[] {
  const connections = { ...workspace.connections, ...document.connections };
  const redirected = (scope.redirected ?? []).map((key) => connections[key.slice(key.lastIndexOf('#') + 1)]?.name);
  return [
    ...Object.keys(settings).map((name) => `--set ${name.replace(/^(?!Configuration::).*::/, '')}`),
    ...redirected.map((name) => `--connection ${name}`),
  ];
}

/** Without one of them, the rest of the work would quietly be done for another day, or in another database. */
export function requireOverrides(earlier: readonly string[], now: readonly string[]): void {
  const missing = earlier.filter((each) => !now.includes(each));
  if (missing.length === 0) return;
  throw new UserError(
    `The run to resume was given ${listOf(missing)}, and its log keeps no such value. Give the same again on the command line, or run the package from its start.`,
  );
}
