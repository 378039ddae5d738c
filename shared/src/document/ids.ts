import type { Id } from './common.ts';

/** Makes a new id that starts with a readable form of the label. */
export type IdMinter = (label: string) => Id;

const suffixLength = 6;

const slugOf = (label: string): string =>
  label
    .normalize('NFKD')
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-')
    .slice(0, 32) ?? 'id';

const withSuffix = (label: string, number: number): Id =>
  `${slugOf(label)}-${(number % 36 ** suffixLength).toString(36).padStart(suffixLength, '0')}`;

/** FNV-1a, 32 bits. */
function hash(text: string): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  return state >>> 0;
}

/** Random, so that two git branches do not mint the same id. */
export const randomIds: IdMinter = (label) => withSuffix(label, Math.floor(Math.random() * 36 ** suffixLength));

/** The same seed and labels give the same ids, and a new label does not disturb the others. */
export function seededIds(seed: string): IdMinter {
  const uses = new Map<string, number>();
  return (label) => {
    const use = (uses.get(label) ?? 0) + 1;
    uses.set(label, use);
    return withSuffix(label, hash(`${use}\n${seed}\n${label}`));
  };
}

/** A lineage id as the positive DT_I4 that ErrorColumn holds. */
export const columnNumber = (lineageId: Id): number => hash(lineageId) >>> 1 || 1;
