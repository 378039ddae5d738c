import type { ComponentDefinition } from '../definition.ts';
import { multicast } from './multicast/index.ts';

export const transforms: readonly ComponentDefinition[] = [multicast];
