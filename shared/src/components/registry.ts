import { databaseComponents } from './database/index.ts';
import type { ComponentDefinition } from './definition.ts';
import { fileComponents } from './files/index.ts';
import { scriptComponents } from './script/index.ts';
import { transforms } from './transforms/index.ts';

/** In toolbox order. */
export const builtInComponents: readonly ComponentDefinition[] = [
  ...databaseComponents,
  ...fileComponents,
  ...transforms,
  ...scriptComponents,
];
