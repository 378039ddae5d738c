import { resolve, win32 } from 'node:path';
import type { PackageDocument } from '@millrace/shared/document';
import { portablePath } from '../portable-path.ts';
import { inAnyCase } from './any-case.ts';

/** The package as it must read in another folder, for its configurations to reach the files that exist. */
export function reachingSameConfigurations(
  document: PackageDocument,
  from: string | undefined,
  to: string,
): PackageDocument {
  if (!document.configurations || from === undefined || resolve(from) === resolve(to)) return document;
  const configurations = document.configurations.map((configuration) => {
    const { kind, indirect, source } = configuration;
    const isRelative = kind === 'file' && !indirect && source !== '' && !win32.isAbsolute(source);
    const real = isRelative && inAnyCase(resolve(from, source.replaceAll('\\', '/')));
    return real ? { ...configuration, source: portablePath(to, real) } : configuration;
  });
  return { ...document, configurations };
}
