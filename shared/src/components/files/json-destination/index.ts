import { defineFileDestination } from '../file-destination.ts';
import { jsonDestinationLayout } from '../layouts.ts';

export const jsonDestination = defineFileDestination({
  kind: 'jsonDestination',
  title: 'JSON Destination',
  summary: 'Writes JSON Lines, or an array of records.',
  icon: 'braces',
  format: 'json',
  properties: jsonDestinationLayout,
});
