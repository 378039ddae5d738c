import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A private folder whose name holds its owner's process id, so that a later start can tell it was abandoned. */
export async function createScratchFolder(parent = tmpdir()): Promise<string> {
  await mkdir(parent, { recursive: true });
  return mkdtemp(join(parent, `millrace-work-${process.pid}-`));
}
