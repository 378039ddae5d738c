import { dirname, resolve, win32 } from 'node:path';
import { type Formula, Formulas, resultOf } from '@millrace/shared/analysis';
import type { PackageDocument } from '@millrace/shared/document';
import { portablePath } from '../portable-path.ts';
import { calleesOf } from '../preflight/callees.ts';
import { UserError } from '../user-error.ts';
import { withDesignValues } from '../variables/design-values.ts';
import { environmentFor, isPathField, type Scope, type Workspace } from '../workspace/index.ts';

type Place = Scope & { readonly file: string };

const evaluatedAt = async (place: Place, document: PackageDocument): Promise<Formulas> =>
  new Formulas(document, await withDesignValues(document, environmentFor(place), place.file));

/** The file or folder that an expression names before a run, as it is written from the workspace. */
function targetOf(formula: Formula | undefined, { root, file }: Place): string | undefined {
  const sets = resultOf(formula)?.sets ?? {};
  const path = sets.path ?? sets[formula?.property ?? ''];
  if (typeof path !== 'string' || path === '') return undefined;
  return win32.isAbsolute(path) ? path : portablePath(root, resolve(dirname(file), path.replaceAll('\\', '/'))) || '.';
}

/** A move rewrites stored paths. An expression's variables may have other uses, and other values in a run. */
async function computedPaths(document: PackageDocument, from: Place, to: Place): Promise<string[]> {
  const [before, after] = [await evaluatedAt(from, document), await evaluatedAt(to, document)];
  const owners = [
    ...Object.entries(document.connections).map(([connection, { name }]) => ({ name, owner: { connection } })),
    ...Object.entries(document.tasks).map(([task, { name }]) => ({ name, owner: { task } })),
  ];
  return owners.flatMap(({ name, owner }) =>
    before.of(owner).flatMap((formula, index) => {
      const isPath = (formula.field && isPathField(formula.field)) || resultOf(formula)?.sets?.path !== undefined;
      if (!isPath) return [];
      const [old, next] = [targetOf(formula, from), targetOf(after.of(owner)[index], to)];
      const start = `${name} takes its path from ${formula.text}`;
      if (old !== next) return `${start}, and would use ${next} instead of ${old}.`;
      const isOpen = old === undefined || before.changeInARun(formula.inputs);
      const isMoved = dirname(from.file) !== dirname(to.file);
      return isOpen && isMoved
        ? `${start}. If a run makes that a relative path, it would start at the new folder.`
        : [];
    }),
  );
}

function callersOf(workspace: Workspace, { file: called }: Place): string[] {
  return workspace.listPackages().flatMap((file) => {
    try {
      const [read, scope] = [workspace.openPackage(file), workspace.scopeFor(file)];
      if ('fault' in read) return [];
      const isCaller = calleesOf(scope, new Formulas(read.document, environmentFor(scope))).includes(called);
      return isCaller ? `${file} calls this package, and would have to be given its new name.` : [];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

/** A sentence for each thing that would lead elsewhere if the package were renamed or moved. */
export async function moveEffects(workspace: Workspace, file: string, newFile: string): Promise<string[]> {
  const placeOf = (each: string): Place => ({ ...workspace.scopeFor(each), file: workspace.resolve(each) });
  const [from, to, read] = [placeOf(file), placeOf(newFile), workspace.openPackage(file)];
  if ('fault' in read || from.file === to.file) return [];
  return [...(await computedPaths(read.document, from, to)), ...callersOf(workspace, from)];
}
