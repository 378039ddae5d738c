import { type PackageDocument, qualifiedName, type WorkspaceDocument } from '../../document/index.ts';
import { qualifiedParameters } from '../parameter-names.ts';
import { foreignOf } from './foreign.ts';

export type Renames = readonly (readonly [from: string, to: string])[];

/** The variables and parameters that no longer have the names by which kept XML knows them. */
export function renamesIn(document: PackageDocument, workspace: WorkspaceDocument): Renames {
  const all = [
    ...Object.values(document.variables).map((each) => [qualifiedName(each), each] as const),
    ...qualifiedParameters(document, workspace),
  ].map(([name, item]) => ({ name, was: foreignOf(item).name }));
  const unchanged = new Set(all.flatMap(({ name, was }) => (name === was ? [name] : [])));
  return all.flatMap(({ name, was }) => (was && !unchanged.has(was) ? [[was, name] as const] : []));
}

const reference = /(?<=@\[)[^[\]]{1,300}(?=\])|(?<![\p{L}\d_])\$?[\p{L}\d_]+::[\p{L}\d_]+/gu;

/** Carries new names into XML that the model does not reach. */
export function renamer(renames: Renames): (kept: string) => string {
  const renamed = new Map(renames);
  return (kept) => (renamed.size === 0 ? kept : kept.replace(reference, (name) => renamed.get(name) ?? name));
}
