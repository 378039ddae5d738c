import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Workspaces as earlier versions saved them. Never change one: add a folder for a new format or a new kind. */
export const keptFolder = join(import.meta.dirname, 'workspaces');

export const keptWorkspaces = readdirSync(keptFolder);

/** The text of every package in them. */
export const keptPackages = keptWorkspaces.flatMap((workspace) =>
  readdirSync(join(keptFolder, workspace))
    .filter((name) => name.endsWith('.mill.json'))
    .map((name) => readFileSync(join(keptFolder, workspace, name), 'utf8')),
);
