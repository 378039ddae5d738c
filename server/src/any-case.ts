import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** The path as the disk spells it, since Windows minds no letter case. Undefined unless it means exactly one file. */
export function inAnyCase(path: string): string | undefined {
  if (existsSync(path)) return path;
  const folder = dirname(path) === path ? undefined : inAnyCase(dirname(path));
  if (!folder || !statSync(folder).isDirectory()) return undefined;
  const [name, other] = readdirSync(folder).filter((each) => each.toLowerCase() === basename(path).toLowerCase());
  return name && !other ? join(folder, name) : undefined;
}
