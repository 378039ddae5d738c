import { defineFileSource } from '../file-source.ts';
import { spellingSettings } from '../layouts.ts';
import { jsonFormat } from '../source-formats.ts';

export const jsonSource = defineFileSource({
  title: 'JSON Source',
  summary: 'Reads JSON Lines, or an array of records.',
  icon: 'braces',
  reads: jsonFormat,
  externalColumnProperties: spellingSettings,
});
