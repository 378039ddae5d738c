import type { Package } from './package.ts';
import type { Declared, ParameterDeclaration } from './variables.ts';

/**
 * A folder's `millrace.json`: the connections and parameters that the packages in and below it share. A package sees
 * them as they were saved when it was created or opened. Renaming or removing one changes no package.
 */
export interface Workspace extends Pick<Package, 'file' | 'addConnection'> {
  connection: Package['connection'];
  /** Returns its qualified name, `$Project::Region`. */
  addParameter(parameter: ParameterDeclaration): string;
  parameter(name: string): Declared<ParameterDeclaration>;
  /** Rejects if something else has changed the file since the workspace was created, opened or saved. */
  save(): Promise<void>;
}
