import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { privateFolder } from './confine.ts';

/** Creates the workspace's private folder, which only its owner can open and git ignores. */
export function ensurePrivateFolder(root: string): string {
  const folder = join(root, privateFolder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, '.gitignore'), '*\n');
  return folder;
}

export function readPrivateFile(root: string, name: string): string | undefined {
  const path = join(root, privateFolder, name);
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function writePrivateFile(root: string, name: string, text: string): void {
  writeFileAtomic.sync(join(ensurePrivateFolder(root), name), text, { mode: 0o600 });
}
