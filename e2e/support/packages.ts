import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEnvironment } from '../../shared/src/analysis/index.ts';
import { newPackage, type PackageDocument, serialize } from '../../shared/src/document/index.ts';
import { Flow } from '../../shared/test/flow.ts';

const readJson = (workspace: string, file: string) => JSON.parse(readFileSync(join(workspace, file), 'utf8'));

/** Puts a package in the workspace. Its flow can use the sample's connections, `shop` and `warehouse`. */
export function writePackage(workspace: string, file: string, build: (flow: Flow) => void, start = newPackage()) {
  const flow = new Flow(start, createEnvironment({ workspace: readJson(workspace, 'millrace.json') }));
  build(flow);
  writeFileSync(join(workspace, file), serialize(flow.document));
}

export const savedPackage = (workspace: string, file: string): PackageDocument => readJson(workspace, file);

/** The components of a package as it is on disk, in order of name. */
export const savedComponents = (workspace: string, file: string) =>
  Object.values(savedPackage(workspace, file).tasks)
    .flatMap((task) => Object.values(task.components))
    .sort((a, b) => a.name.localeCompare(b.name));

export const savedNames = (workspace: string, file: string) => savedComponents(workspace, file).map(({ name }) => name);
