import type { ComponentDefinition } from '../definition.ts';

export const scriptComponents: readonly ComponentDefinition[] = [];
