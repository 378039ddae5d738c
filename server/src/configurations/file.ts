import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, sep, win32 } from 'node:path';
import { importLimits, parseConfigurationFile } from '@millrace/shared/dtsx';
import type { Access } from '../access.ts';
import { decodeUnicode } from '../unicode.ts';
import { messageOf, UserError } from '../user-error.ts';
import { MissingSource } from './environment.ts';

/** The path as the disk spells it, since Windows minds no letter case. Undefined unless it means exactly one file. */
export function inAnyCase(path: string): string | undefined {
  if (existsSync(path)) return path;
  const folder = dirname(path) === path ? undefined : inAnyCase(dirname(path));
  if (!folder || !statSync(folder).isDirectory()) return undefined;
  const [name, other] = readdirSync(folder).filter((each) => each.toLowerCase() === basename(path).toLowerCase());
  return name && !other ? join(folder, name) : undefined;
}

function bytesOf(path: string, access: Access): Buffer | undefined {
  const confined = (given: string): string => access.resolvePath({ name: path, kind: 'file', settings: {} }, given);
  try {
    const found = inAnyCase(confined(path));
    if (!found) return undefined;
    const [real, stats] = [confined(found), statSync(found)];
    if (stats.isFile() && stats.size <= importLimits.characters) return readFileSync(real);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`${path} cannot be read. (${messageOf(error)})`);
  }
  throw new UserError(`${path} is not a configuration file. Name a .dtsConfig file.`);
}

/** `remedy` says how to name another file. */
export function entriesOfFile(path: string, access: Access, remedy: string): { path: string; value: string }[] {
  if (sep === '/' && win32.isAbsolute(path) && !path.startsWith('/'))
    throw new MissingSource(`${path} is a Windows path. ${remedy}`);
  const bytes = bytesOf(path, access);
  if (!bytes) throw new MissingSource(`There is no file ${path}. ${remedy}`);
  const entries = parseConfigurationFile(decodeUnicode(bytes, path));
  if ('fault' in entries) throw new UserError(`${path}: ${entries.fault}`);
  if (entries.length === 0) throw new MissingSource(`${path} sets nothing. ${remedy}`);
  return entries;
}
