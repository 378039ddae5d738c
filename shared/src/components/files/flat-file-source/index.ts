import { z } from 'zod';
import { field } from '../../../fields/index.ts';
import { choose, isNull, literal } from '../../../plan/index.ts';
import { familyOf, type TypeFamily } from '../../../types/index.ts';
import { defineFileSource, parseSpelled } from '../file-source.ts';
import { flatFileSourceLayout, placementSettings, spellingSettings } from '../layouts.ts';
import { checkWidths } from '../widths.ts';

const zeroes: Partial<Record<TypeFamily, string>> = {
  text: '',
  boolean: 'false',
  integer: '0',
  decimal: '0',
  float: '0',
};

const parseWithoutNulls: typeof parseSpelled = (text, type, external) => {
  const [value, zero] = [parseSpelled(text, type, external), zeroes[familyOf(type)]];
  return zero === undefined ? value : choose(isNull(value), literal(type, zero), value);
};

export const flatFileSource = defineFileSource({
  kind: 'flatFileSource',
  title: 'Flat File Source',
  summary: 'Reads delimited, fixed-width or ragged-right text, such as CSV.',
  icon: 'file-text',
  format: 'flatFile',
  properties: flatFileSourceLayout.extend({
    retainNulls: field(z.boolean().default(true), {
      label: 'Retain NULLs',
      help: 'Off, as in SSIS, an empty field is read as 0, false or empty text.',
      advanced: true,
    }),
  }),
  externalColumnProperties: spellingSettings.extend(placementSettings.shape),

  parser: ({ retainNulls }) => (retainNulls ? parseSpelled : parseWithoutNulls),

  validate: (view, report) => checkWidths(view, 'output', report),
});
