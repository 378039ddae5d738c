import { defineFileDestination } from '../file-destination.ts';
import { parquetDestinationLayout } from '../layouts.ts';

export const parquetDestination = defineFileDestination({
  kind: 'parquetDestination',
  title: 'Parquet Destination',
  summary: 'Writes a Parquet file.',
  icon: 'file-box',
  format: 'parquet',
  properties: parquetDestinationLayout,
});
