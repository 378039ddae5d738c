import * as z from 'zod';
import type { Report } from '../../../analysis/diagnostic.ts';
import type { ComponentEditor } from '../../../editing/index.ts';
import { field } from '../../../fields/index.ts';
import { defineComponent } from '../../definition.ts';
import { Cells } from '../common/cells.ts';
import { checkCommonType, checkHasColumns, checkSources, columnsHaveArrived } from '../common/checks.ts';
import { addCopy, columnAt, inputPart, outputPart, passAllOn, type View } from '../common/columns.ts';
import { checkKeys, describeKeys, keyGrid, keySettings, keysOf, keysPassedOn, setKey } from '../common/keys.ts';
import { joinInputs } from './join.ts';

const left = { side: 'input', port: 'Left' } as const;
const right = { side: 'input', port: 'Right' } as const;
const joinTypes = { inner: 'Inner join', left: 'Left outer join', full: 'Full outer join' };

/** As in SSIS, two sorted inputs are joined on their sort keys, until the user says otherwise. */
function suggestKeys({ inputs }: ComponentEditor<unknown>): void {
  if (inputs.some(({ value }) => keysOf(value).length > 0)) return;
  const count = Math.min(...inputs.map((input) => input.getVirtualInput().sortKeys.length));
  for (const input of inputs) {
    for (const [index, key] of input.getVirtualInput().sortKeys.slice(0, count).entries())
      setKey(input, index + 1, key);
  }
}

function checkPartners(view: View, report: Report, input: string, other: string): void {
  const partners = keysOf(view.input(other));
  for (const { column, position, settings } of keysOf(view.input(input))) {
    const [at, partner] = [inputPart(column, input), partners.find((key) => key.position === position)];
    if (!partner) {
      report.error('key-unpaired', `The key ${settings.name} has no partner in ${other}. Choose one.`, { at });
    } else if (input === 'Left') {
      const pair = [at, inputPart(partner.column, other)].flatMap((part) => columnAt(view, part) ?? []);
      checkCommonType(report, pair, 'be compared', { at });
    }
  }
}

export const mergeJoin = defineComponent({
  kind: 'mergeJoin',
  title: 'Merge Join',
  role: 'transform',
  summary: 'Joins two inputs on their keys, sorted or not.',
  icon: 'git-merge',
  allows: ['outputColumns', 'declaredTypes'],
  properties: z.object({
    joinType: field(z.enum(['inner', 'left', 'full']).default('inner'), { label: 'Join type', options: joinTypes }),
    treatNullsAsEqual: field(z.boolean().default(true), {
      label: 'NULL matches NULL',
      help: 'As in SSIS. Off, a NULL key matches nothing, as in SQL.',
    }),
  }),
  inputColumnProperties: keySettings,

  provideComponentProperties({ component }) {
    component.addInput('Left');
    component.addInput('Right');
    component.addOutput('Output');
  },

  onInputPathAttached({ component, input }) {
    if (!component.output('Output').value.columns.some(({ sources }) => sources?.[input.name]))
      passAllOn(component, input);
    suggestKeys(component);
  },

  onInputColumnSelected: ({ component, input, lineageId }) => addCopy(component.output('Output'), input, lineageId),

  subtitle(view) {
    const [type, keys] = [joinTypes[view.properties.joinType], describeKeys(view, left)];
    return keys ? `${type} on ${keys}` : type;
  },

  worksheet(view) {
    const cells = new Cells(view);
    const help = 'The inputs need not be sorted. The result is in the order of these keys.';
    return [
      keyGrid(cells, [left, right], { title: 'Join on', help }),
      cells.passThroughGrid('Columns from the left', 'Left'),
      cells.passThroughGrid('Columns from the right', 'Right'),
    ];
  },

  /** A full join leaves NULLs among the left keys, so no column is in order. */
  sortKeys: (view) => (view.properties.joinType === 'full' ? [] : keysPassedOn(view, 'Left')),

  validate(view, report) {
    if (!columnsHaveArrived(view)) return;
    checkKeys(view, report, left, `${view.component.name} has nothing to join on. Add a key.`);
    checkKeys(view, report, right);
    checkPartners(view, report, 'Left', 'Right');
    checkPartners(view, report, 'Right', 'Left');
    checkHasColumns(view, report);
    const { columns } = view.output('Output');
    checkSources(view, report, columns);
    for (const { id, name } of columns.filter(({ sources }) => sources?.Left && sources.Right))
      report.error('two-sources', `${name} is filled from both inputs. Choose one.`, { at: outputPart(id) });
  },

  plan(context) {
    const { joinType: type, treatNullsAsEqual: nullsMatch } = context.properties;
    return { Output: joinInputs(context, { type, nullsMatch }) };
  },
});
