import type { ConnectionKind } from './connection-kind.ts';
import { file } from './file.ts';

export * from './connection-kind.ts';
export { file };

export const connectionKinds: readonly ConnectionKind[] = [file];

export const connectionKindOf = (kind: string): ConnectionKind | undefined =>
  connectionKinds.find((candidate) => candidate.kind === kind);
