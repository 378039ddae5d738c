import type { ComponentMapping } from '../flow/mapping.ts';
import { readStack, writeStack } from './stacking.ts';

export const unionAll: ComponentMapping = {
  kind: 'unionAll',
  title: 'Union All',
  classes: ['UnionAll'],
  guid: 'B594E9A8',
  version: 1,
  outputs: { Output: 'Union All Output 1' },
  read: readStack,
  write: writeStack,
};
