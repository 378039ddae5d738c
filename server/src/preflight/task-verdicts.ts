import type { Connection } from '@millrace/shared/document';
import {
  type FileOperationPrerequisite,
  type LoadPrerequisite,
  ownFile,
  type ProgramPrerequisite,
  type Verdict,
} from '@millrace/shared/metadata';
import type { Access } from '../access.ts';
import { cancellable } from '../connectors/index.ts';
import type { Inspect } from '../connectors/lending.ts';
import { placeOf, requireFile, requireFolder, statOf } from '../file-operations/places.ts';
import { expandPattern } from '../formats/paths.ts';
import { longestWait } from '../metadata/index.ts';
import { locateProgram, refuseForeignProgram, windowsPathFault } from '../programs/locate.ts';
import { ConnectionError } from '../user-error.ts';
import { type Created, mayExist, mayHaveChanged, mayHaveWrittenAny } from './earlier-tasks.ts';
import { blaming, faulted, noFaults } from './verdicts.ts';

async function verdictOf(code: string, check: () => unknown): Promise<Verdict> {
  try {
    await check();
    return noFaults;
  } catch (error) {
    return faulted(code, error);
  }
}

/** Its path must be usable in any case, but what is there counts only if no earlier task could change that. */
function checkPlace(file: Connection, access: Access, created: Created, check?: (path: string) => void): void {
  const { real } = placeOf(file, access);
  if (!mayExist(created, real)) check?.(real);
}

export const judgeFiles = (files: readonly Connection[], access: Access, created: Created): Promise<Verdict> =>
  verdictOf('file-missing', () => {
    for (const file of files) checkPlace(file, access, created, requireFile);
  });

const sourceChecks: Record<string, (path: string) => void> = {
  copyFile: requireFile,
  moveFile: requireFile,
  renameFile: requireFile,
  copyFolder: requireFolder,
  moveFolder: requireFolder,
  emptyFolder: requireFolder,
  setAttributes: (path) => statOf(path) ?? requireFile(path),
};

export const judgeFileOperation = (
  { operation, source, destination }: FileOperationPrerequisite,
  access: Access,
  created: Created,
): Promise<Verdict> =>
  verdictOf('path-unusable', () => {
    if (source && /^(move|rename|delete|empty)/.test(operation)) {
      const { real, link } = placeOf(source, access);
      access.requireExpendable?.(link ?? real);
    }
    if (source) checkPlace(source, access, created, sourceChecks[operation]);
    if (destination) checkPlace(destination, access, created, operation === 'moveFile' ? requireFolder : undefined);
  });

/** Offline, the machine that checks need not be the one that runs, so where the program lies is no error. */
export async function judgeProgram(
  { program: written, workingFolder }: ProgramPrerequisite,
  access: Access,
  created: Created,
  isOffline = false,
): Promise<Verdict> {
  const program = written.trim();
  const pathFault = windowsPathFault(program);
  const verdict = await verdictOf('program-missing', () => {
    access.admitPrograms?.();
    refuseForeignProgram(program);
    if (isOffline) return;
    const mayAppear = !pathFault && /[\\/]/.test(program) && mayHaveWrittenAny(created);
    if (!mayAppear) locateProgram(program, access);
    if (workingFolder) checkPlace(ownFile(workingFolder), access, created, requireFolder);
  });
  if (verdict.faults.length > 0 || !pathFault) return verdict;
  return { faults: [{ code: 'program-missing', message: pathFault, isWarning: true }] };
}

export const judgeLoad = (
  { file, connection, table }: LoadPrerequisite,
  access: Access,
  created: Created,
  inspect: Inspect,
  signal: AbortSignal | undefined,
): Promise<Verdict> =>
  verdictOf('table-missing', async () => {
    if (file && !mayHaveChanged(created, file, access))
      await blaming('file-missing', () => expandPattern(file, access));
    if (!connection || mayHaveChanged(created, connection, access)) return;
    await inspect(connection, access, (session) =>
      cancellable(session, signal, () => session.describe({ kind: 'table', table }, longestWait)),
    ).catch((error: unknown) =>
      error instanceof ConnectionError
        ? blaming('connection-failed', () => Promise.reject(error))
        : Promise.reject(error),
    );
  });
