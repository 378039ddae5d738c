import type { ComponentDefinition } from '../definition.ts';
import { aggregate } from './aggregate/index.ts';
import { conditionalSplit } from './conditional-split/index.ts';
import { dataConversion } from './data-conversion/index.ts';
import { derivedColumn } from './derived-column/index.ts';
import { lookup } from './lookup/index.ts';
import { multicast } from './multicast/index.ts';
import { sort } from './sort/index.ts';
import { unionAll } from './union-all/index.ts';

export const transforms: readonly ComponentDefinition[] = [
  derivedColumn,
  dataConversion,
  conditionalSplit,
  lookup,
  aggregate,
  sort,
  multicast,
  unionAll,
];
