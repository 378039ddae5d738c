import { defineFileSource } from '../file-source.ts';
import { excelSourceLayout, spellingSettings } from '../layouts.ts';

export const excelSource = defineFileSource({
  kind: 'excelSource',
  title: 'Excel Source',
  summary: 'Reads a sheet or a range of an .xlsx workbook.',
  icon: 'file-spreadsheet',
  format: 'excel',
  properties: excelSourceLayout,
  externalColumnProperties: spellingSettings,
});
