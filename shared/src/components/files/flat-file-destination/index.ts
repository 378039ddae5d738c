import { defineFileDestination } from '../file-destination.ts';
import { flatFileDestinationLayout, writtenColumnSettings } from '../layouts.ts';
import { checkWidths } from '../widths.ts';

export const flatFileDestination = defineFileDestination({
  kind: 'flatFileDestination',
  title: 'Flat File Destination',
  summary: 'Writes delimited, fixed-width or ragged-right text, such as CSV.',
  icon: 'file-text',
  format: 'flatFile',
  properties: flatFileDestinationLayout,
  externalColumnProperties: writtenColumnSettings,

  validate: (view, report) => checkWidths(view, 'input', report),
});
