import * as z from 'zod';
import type { Id, Json, PartSettings } from '../../../document/index.ts';
import type { InputEditor, OutputEditor } from '../../../editing/index.ts';
import { field, parseSettings } from '../../../fields/index.ts';

const rule = z.boolean().optional();

export const comparison = field(
  z
    .strictObject({
      ignoreCase: rule,
      ignoreAccents: rule,
      ignoreTrailingSpaces: rule,
      ignoreKanaType: rule,
      ignoreWidth: rule,
      ignoreSymbols: rule,
    })
    .optional(),
  { label: 'Comparison', editor: 'comparison' },
);

export const excessDecimals = field(z.enum(['round', 'cut']).default('round'), {
  label: 'Excess decimals',
  help: '7.899 in a column with two decimals is 7.90 when rounded. SSIS cuts it to 7.89.',
  options: { round: 'Round', cut: 'Cut' },
});

/** The properties of a column or an output, with their defaults. */
export const settingsOf = <Schema extends z.ZodObject>(schema: Schema, part: PartSettings): z.output<Schema> =>
  parseSettings(schema, part.properties).values;

type Settings = Readonly<Record<string, Json | undefined>>;

/** Sets properties of a column. An input column is selected for as long as something needs it. */
export function configure(port: InputEditor | OutputEditor, id: Id, settings: Settings): void {
  if ('use' in port) port.use(id);
  for (const [name, value] of Object.entries(settings)) port.setColumnProperty(id, name, value);
  if ('use' in port) port.release([id]);
}
