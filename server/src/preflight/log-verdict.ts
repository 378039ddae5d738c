import { dirname } from 'node:path';
import type { LogPrerequisite, Verdict } from '@millrace/shared/metadata';
import type { Access } from '../access.ts';
import type { Inspect } from '../connectors/lending.ts';
import { LogFile } from '../log-providers/files.ts';
import { pathOf } from '../tasks/paths.ts';
import { UserError } from '../user-error.ts';
import { logRemedy } from '../variables/switches.ts';
import type { Scope } from '../workspace/index.ts';
import { type Created, mayExist, mayHaveChanged } from './earlier-tasks.ts';
import { noFaults } from './verdicts.ts';

/** Writes nothing. `created` is what the package's callers may have made by the time that it starts. */
export async function judgeLog(
  { provider: { name, kind }, connection }: LogPrerequisite,
  scope: Scope,
  access: Access,
  created: Created,
  inspect: Inspect,
): Promise<Verdict> {
  try {
    if (kind !== 'database') {
      const path = pathOf(connection, access);
      if (!mayExist(created, dirname(path))) new LogFile(path, kind).check();
    } else if (!mayHaveChanged(created, connection, access)) await inspect(connection, access, async () => {});
    return noFaults;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const message = `The log ${name} cannot be opened. ${error.message} ${logRemedy(scope, name)}`;
    return { faults: [{ code: 'log-unreachable', message }] };
  }
}
