import { cacheTransform } from '../cache/index.ts';
import type { ComponentDefinition } from '../definition.ts';
import { aggregate } from './aggregate/index.ts';
import { audit } from './audit/index.ts';
import { characterMap } from './character-map/index.ts';
import { conditionalSplit } from './conditional-split/index.ts';
import { copyColumn } from './copy-column/index.ts';
import { dataConversion } from './data-conversion/index.ts';
import { derivedColumn } from './derived-column/index.ts';
import { lookup } from './lookup/index.ts';
import { merge } from './merge/index.ts';
import { mergeJoin } from './merge-join/index.ts';
import { multicast } from './multicast/index.ts';
import { percentageSampling } from './percentage-sampling/index.ts';
import { pivot } from './pivot/index.ts';
import { rowCount } from './row-count/index.ts';
import { rowSampling } from './row-sampling/index.ts';
import { slowlyChangingDimension } from './slowly-changing-dimension/index.ts';
import { sort } from './sort/index.ts';
import { unionAll } from './union-all/index.ts';
import { unpivot } from './unpivot/index.ts';

/** The most used come first. */
export const transforms: readonly ComponentDefinition[] = [
  derivedColumn,
  dataConversion,
  lookup,
  conditionalSplit,
  multicast,
  unionAll,
  sort,
  aggregate,
  mergeJoin,
  rowCount,
  merge,
  slowlyChangingDimension,
  pivot,
  unpivot,
  cacheTransform,
  copyColumn,
  characterMap,
  audit,
  rowSampling,
  percentageSampling,
];
