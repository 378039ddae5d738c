import { z } from 'zod';
import { defineFileSource } from '../file-source.ts';

export const parquetSource = defineFileSource({
  kind: 'parquetSource',
  title: 'Parquet Source',
  summary: 'Reads a Parquet file, with the types that it declares.',
  icon: 'file-box',
  format: 'parquet',
  properties: z.object({}),
});
