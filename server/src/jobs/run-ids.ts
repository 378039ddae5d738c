import { createHash, randomBytes } from 'node:crypto';
import type { RunIdentity } from '@millrace/shared/runs';

/** What the ids of one package's runs start with. After it they sort by time. */
export const idPrefixOf = (file: string): string => `${createHash('sha256').update(file).digest('hex').slice(0, 12)}-`;

export function newRun(file: string): RunIdentity {
  const startedAt = new Date().toISOString();
  return {
    id: `${idPrefixOf(file)}${startedAt.replace(/\D/g, '')}-${randomBytes(3).toString('hex')}`,
    file,
    startedAt,
  };
}
