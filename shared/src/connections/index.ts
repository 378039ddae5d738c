import { cache } from './cache.ts';
import type { ConnectionKind } from './connection-kind.ts';
import { file } from './file.ts';
import { otherDatabase } from './other-database.ts';
import { postgres } from './postgres.ts';
import { smtp } from './smtp.ts';
import { sqlite } from './sqlite.ts';
import { sqlserver } from './sqlserver.ts';

export * from './connection-kind.ts';
export * from './find-by-name.ts';
export * from './load-options.ts';
export * from './sql-text.ts';
export { encryptionInForce } from './sqlserver.ts';
export * from './strings/index.ts';
export * from './table-name.ts';
export { cache, file, otherDatabase, postgres, smtp, sqlite, sqlserver };

export const connectionKinds: readonly ConnectionKind[] = [
  sqlserver,
  postgres,
  sqlite,
  file,
  cache,
  smtp,
  otherDatabase,
];

export const connectionKindOf = (kind: string): ConnectionKind | undefined =>
  connectionKinds.find((candidate) => candidate.kind === kind);
