import type { PackageDocument, Parameter, WorkspaceDocument } from '../document/index.ts';

/** The package's parameters and then the project's, each under its qualified name. */
export const qualifiedParameters = (document: PackageDocument, workspace: WorkspaceDocument): [string, Parameter][] => [
  ...Object.values(document.parameters).map((each): [string, Parameter] => [`$Package::${each.name}`, each]),
  ...Object.values(workspace.parameters).map((each): [string, Parameter] => [`$Project::${each.name}`, each]),
];

/** The names of the project's parameters that a text refers to, each once. */
export const projectParametersIn = (text: string): string[] => [
  ...new Set(text.match(/(?<=\$Project::)[\p{L}\d_]+/gu)),
];
