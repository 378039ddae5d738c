import { defineFileDestination } from '../file-destination.ts';
import { excelDestinationLayout } from '../layouts.ts';

export const excelDestination = defineFileDestination({
  kind: 'excelDestination',
  title: 'Excel Destination',
  summary: 'Writes an .xlsx workbook of one sheet.',
  icon: 'file-spreadsheet',
  format: 'excel',
  properties: excelDestinationLayout,
});
