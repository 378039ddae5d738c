import type { ComponentDefinition } from '../definition.ts';
import { excelDestination } from './excel-destination/index.ts';
import { excelSource } from './excel-source/index.ts';
import { flatFileDestination } from './flat-file-destination/index.ts';
import { flatFileSource } from './flat-file-source/index.ts';
import { jsonDestination } from './json-destination/index.ts';
import { jsonSource } from './json-source/index.ts';
import { parquetDestination } from './parquet-destination/index.ts';
import { parquetSource } from './parquet-source/index.ts';

export { parseSpelled } from './file-source.ts';
export * from './layouts.ts';
export { widthOf } from './widths.ts';

export const fileComponents: readonly ComponentDefinition[] = [
  flatFileSource,
  excelSource,
  jsonSource,
  parquetSource,
  flatFileDestination,
  excelDestination,
  jsonDestination,
  parquetDestination,
];

const sourcesByExtension: readonly [RegExp, ComponentDefinition][] = [
  [/\.xls[xmb]?$/i, excelSource],
  [/\.(json|jsonl|ndjson)$/i, jsonSource],
  [/\.(parquet|pq)$/i, parquetSource],
];

/** The source that reads a file of this name. */
export const sourceForFile = (path: string): ComponentDefinition =>
  sourcesByExtension.find(([extension]) => extension.test(path))?.[1] ?? flatFileSource;
