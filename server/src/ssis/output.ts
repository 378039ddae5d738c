import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, resolve, win32 } from 'node:path';
import {
  type Configuration,
  type Connection,
  groupedBy,
  type Id,
  type PackageDocument,
} from '@millrace/shared/document';
import { inAnyCase } from '../any-case.ts';
import { portablePath } from '../portable-path.ts';
import { messageOf, UserError } from '../user-error.ts';
import { replaceFile } from '../workspace/replace-file.ts';
import { WouldOverwrite } from './failure.ts';

interface Claim {
  readonly source: string;
  readonly target: string;
}

/** For each source whose target another one also wants, the error. Letter case does not keep two names apart. */
export function clashesAmong(claims: readonly Claim[]): Map<string, string> {
  const byTarget = groupedBy(claims, ({ target }) => target.toLowerCase());
  return new Map(
    claims.flatMap(({ source, target }) => {
      const rival = byTarget.get(target.toLowerCase())?.find((other) => resolve(other.source) !== resolve(source));
      return rival
        ? [[source, `${rival.source} would also become ${target}. Rename one, or give them separate folders.`]]
        : [];
    }),
  );
}

/** Writes all of the files, by path, or none if one is already there with other contents. */
export function writeFiles(
  files: ReadonlyMap<string, string>,
  overwrite: boolean,
  shown = (path: string): string => path,
): void {
  function attempt(path: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      throw error instanceof UserError
        ? error
        : new UserError(`${shown(path)} cannot be written. (${messageOf(error)})`);
    }
  }
  for (const [path, text] of overwrite ? [] : files) {
    attempt(path, () => {
      if (existsSync(path) && readFileSync(path, 'utf8') !== text)
        throw new WouldOverwrite(`${shown(path)} already exists, and differs.`);
    });
  }
  for (const [path, text] of files) {
    attempt(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      replaceFile(path, text);
    });
  }
}

/** A relative path as it must read in another folder, if what it leads to exists. `find` spells it as the disk does. */
function reaching(path: string, from: string | undefined, to: string, find = (real: string): string => real): string {
  if (from === undefined || resolve(from) === resolve(to) || path === '' || win32.isAbsolute(path)) return path;
  const real = find(resolve(from, path.replaceAll('\\', '/')));
  return existsSync(real.replace(/[^\\/]*[*?].*/, '')) ? portablePath(to, real) : path;
}

/** The connections as they must read in another folder, for their relative paths to reach the files that exist. */
export function reachingSameFiles(
  connections: Record<Id, Connection>,
  from: string | undefined,
  to: string,
): Record<Id, Connection> {
  const rebased = ({ settings, ...connection }: Connection): Connection => ({
    ...connection,
    settings: typeof settings.path === 'string' ? { ...settings, path: reaching(settings.path, from, to) } : settings,
  });
  return Object.fromEntries(Object.entries(connections).map(([id, connection]) => [id, rebased(connection)]));
}

/** The same for a package's connections and configuration files. */
export function withSameFiles(document: PackageDocument, from: string | undefined, to: string): PackageDocument {
  const rebased = (each: Configuration): Configuration =>
    each.kind === 'file' && !each.indirect
      ? { ...each, source: reaching(each.source, from, to, (real) => inAnyCase(real) ?? real) }
      : each;
  return {
    ...document,
    connections: reachingSameFiles(document.connections, from, to),
    configurations: document.configurations?.map(rebased),
  };
}
