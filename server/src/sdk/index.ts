/** The public face of the `millrace` package. All that is exported here, and in `contract`, is kept for ever. */
import type { CustomComponent, CustomProperties } from './contract/custom-component.ts';
import type { Package, PackageOptions } from './contract/package.ts';
import type { Workspace } from './contract/workspace.ts';
import { Draft } from './draft.ts';
import { PackageHandle } from './package.ts';
import { WorkspaceHandle } from './workspace.ts';

export type * from './contract/component.ts';
export type * from './contract/connection.ts';
export type * from './contract/custom-component.ts';
export type * from './contract/kinds.ts';
export type * from './contract/logging.ts';
export type * from './contract/package.ts';
export type * from './contract/run.ts';
export type * from './contract/settings.ts';
export type * from './contract/tasks.ts';
export type * from './contract/values.ts';
export type * from './contract/variables.ts';
export type * from './contract/workspace.ts';

function configured(draft: Draft, { components: _, ...settings }: PackageOptions): Package {
  const handle = new PackageHandle(draft);
  handle.configure(settings);
  return handle;
}

/** An empty package that `save` will write to this `.mill.json` file. The same steps give the same bytes. */
export function createPackage(file: string, options: PackageOptions = {}): Package {
  return configured(Draft.create(file, options), options);
}

/** Opens a `.mill.json` file, or imports a `.dtsx` file. */
export async function openPackage(file: string, options: PackageOptions = {}): Promise<Package> {
  return configured(await Draft.open(file, options), options);
}

/** An empty workspace, with which `save` will replace this folder's `millrace.json`. The same steps give the same bytes. */
export function createWorkspace(folder = '.'): Workspace {
  return WorkspaceHandle.create(folder);
}

/** Opens this folder's `millrace.json`. A folder without one is an empty workspace. */
export async function openWorkspace(folder = '.'): Promise<Workspace> {
  return WorkspaceHandle.open(folder);
}

/** Types a custom component's hooks by its properties. Hand the result to `createPackage` or `openPackage`. */
export function defineComponent<Values extends CustomProperties>(component: CustomComponent<Values>): CustomComponent {
  return component;
}
