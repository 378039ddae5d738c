import { defineFileSource } from '../file-source.ts';
import { jsonSourceLayout, spellingSettings } from '../layouts.ts';

export const jsonSource = defineFileSource({
  kind: 'jsonSource',
  title: 'JSON Source',
  summary: 'Reads JSON Lines, or an array of records.',
  icon: 'braces',
  format: 'json',
  properties: jsonSourceLayout,
  externalColumnProperties: spellingSettings,
});
