import { appendFile, lstat, mkdir, mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const scratchName = /^millrace-work-(\d+)-/;
const journalName = 'files-elsewhere';

/** A private folder whose name holds its owner's process id, so that a later start can tell it was abandoned. */
export async function createScratchFolder(parent = tmpdir()): Promise<string> {
  await mkdir(parent, { recursive: true });
  return mkdtemp(join(parent, `millrace-work-${process.pid}-`));
}

/** Notes a temporary file outside the folder, before it is made, so that it goes if the folder is abandoned. */
export const adoptFile = (folder: string, path: string): Promise<void> =>
  appendFile(join(folder, journalName), `${path}\0`);

export function isAlive(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

async function removeScratchFolder(folder: string): Promise<void> {
  // The temporary folder is shared with other users, whose journals must not choose what we delete.
  const stats = await lstat(folder);
  if (!stats.isDirectory() || (process.getuid && stats.uid !== process.getuid())) return;
  const journal = await readFile(join(folder, journalName), 'utf8').catch(() => '');
  for (const path of journal.split('\0').slice(0, -1)) await rm(path, { force: true });
  await rm(folder, { recursive: true, force: true });
}

/** Removes what processes that have ended left behind. Whatever cannot be removed now waits for the next time. */
export async function removeAbandonedScratch(): Promise<void> {
  const abandoned = (await readdir(tmpdir())).filter((name) => {
    const owner = scratchName.exec(name)?.[1];
    return owner !== undefined && !isAlive(Number(owner));
  });
  await Promise.allSettled(abandoned.map((name) => removeScratchFolder(join(tmpdir(), name))));
}
