import { defineFileSource } from '../file-source.ts';
import { parquetFormat } from '../source-formats.ts';

export const parquetSource = defineFileSource({
  title: 'Parquet Source',
  summary: 'Reads a Parquet file, with the types that it declares.',
  icon: 'file-box',
  reads: parquetFormat,
});
