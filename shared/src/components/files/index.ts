import type { ComponentDefinition } from '../definition.ts';
import { excelDestination } from './excel-destination/index.ts';
import { excelSource } from './excel-source/index.ts';
import { flatFileDestination } from './flat-file-destination/index.ts';
import { flatFileSource } from './flat-file-source/index.ts';
import { jsonDestination } from './json-destination/index.ts';
import { jsonSource } from './json-source/index.ts';
import { parquetDestination } from './parquet-destination/index.ts';
import { parquetSource } from './parquet-source/index.ts';

export * from './layouts.ts';
export * from './parse-field.ts';
export * from './sheet-tables.ts';
export * from './source-formats.ts';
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
