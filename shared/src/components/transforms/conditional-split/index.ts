import * as z from 'zod';
import { restsOnUnresolved } from '../../../analysis/output-columns.ts';
import type { PlanContext } from '../../../analysis/plan-context.ts';
import { freeName, namesOf, nextNumberedName, type Output, type Part } from '../../../document/index.ts';
import type { ComponentEditor, OutputEditor } from '../../../editing/index.ts';
import {
  and,
  choose,
  failure,
  isNull,
  literal,
  not,
  oneErrorCode,
  type Rows,
  type Scalar,
} from '../../../plan/index.ts';
import { formatType } from '../../../types/index.ts';
import { counted } from '../../../wording/index.ts';
import { type CastSettings, inLocale, locale } from '../../casting.ts';
import { defineComponent } from '../../definition.ts';
import type { Grid, GridRow } from '../../worksheet.ts';
import { Cells } from '../common/cells.ts';
import { fix } from '../common/checks.ts';
import type { View } from '../common/columns.ts';
import { expressionCodes, isTrue, validated } from '../common/planning.ts';

const nullCondition = oneErrorCode(-1071607764);

const isDefault = ({ properties }: Output): boolean => properties?.isDefaultOut === true;
const casesOf = ({ component }: View): Output[] =>
  component.outputs.filter((each) => !each.isErrorOut && !isDefault(each));
const partOf = ({ name }: Output): Part => ({ side: 'output', port: name });

function addDefault(component: ComponentEditor<unknown>): void {
  const name = freeName('Default', namesOf(component.outputs));
  component.addOutput(name, { synchronousWith: 'Input', exclusionGroup: 1, properties: { isDefaultOut: true } });
}

/** A new case is tried last, just before the default. */
function makeCase(component: ComponentEditor<unknown>, output: OutputEditor): void {
  output.setSynchronousInput('Input', 1);
  const index = component.value.outputs.findIndex(isDefault);
  if (index >= 0) component.moveOutput(output.name, index);
}

function casesGrid(view: View): Grid {
  const cells = new Cells(view);
  const cases = casesOf(view);
  const nameCell = ({ name }: Output): GridRow['cells'][number] =>
    cells.text(name, (component, newName) => component.renameOutput(name, newName));
  const rows = cases.map((output, index): GridRow => {
    const moveTo = (other: Output | undefined): GridRow['moveUp'] =>
      other && cells.command((component) => component.moveOutput(output.name, view.component.outputs.indexOf(other)));
    return {
      key: output.name,
      cells: [nameCell(output), cells.expression(partOf(output), output)],
      remove: cells.command((component) => component.removeOutput(output.name)),
      moveUp: moveTo(cases[index - 1]),
      moveDown: moveTo(cases[index + 1]),
    };
  });
  const rest = view.component.outputs.filter(isDefault).map(
    (output): GridRow => ({
      key: output.name,
      cells: [nameCell(output), { kind: 'label', value: 'All other rows' }],
    }),
  );
  const add = cells.button('Add a case', (component) =>
    makeCase(component, component.addOutput(nextNumberedName('Case', namesOf(component.outputs)))),
  );
  const help = 'A row goes to the first case whose condition is true. A condition that is NULL is an error.';
  return { title: 'Cases', help, headings: ['Output', 'Condition'], rows: [...rows, ...rest], actions: [add] };
}

/** Tries a case on the rows that are still `open`, or on all. An ignored failure is NULL, and counts as false. */
function tryCase(
  context: PlanContext<CastSettings>,
  rows: Rows,
  open: Scalar | undefined,
  output: Output,
): { steps: [Rows, Rows]; holds: Scalar; open: Scalar } {
  const [id, stillOpen] = [context.builder.scratchId(), context.builder.scratchId()];
  const among = (value: Scalar): Scalar => (open ? and(open, value) : value);
  const value = among(inLocale(context.scalar(validated(output.expression)), context.properties.locale));
  const tested = rows.project([{ id, value, guard: context.guard(partOf(output), expressionCodes, output.name) }]);
  const holds = tested.column(id);
  const reason = 'The condition is NULL, and so neither true nor false. Test for NULL with ISNULL or REPLACENULL.';
  // The check stands apart from the rest, which each output works out again and so must be cheap.
  const check = {
    id: context.builder.scratchId(),
    value: choose(isNull(holds), failure(holds.type, reason), literal(holds.type, null)),
    guard: context.guard(partOf(output), nullCondition, output.name),
  };
  const checked = tested.project([check, { id: stillOpen, value: among(not(isTrue(holds))) }]);
  return { steps: [tested, checked], holds, open: checked.column(stillOpen) };
}

export const conditionalSplit = defineComponent({
  kind: 'conditionalSplit',
  title: 'Conditional Split',
  role: 'transform',
  summary: 'Sends each row to the first output whose condition is true.',
  icon: 'split',
  allows: ['outputs', 'expressions'],
  properties: z.object({ locale }),
  outputProperties: z.object({ isDefaultOut: z.boolean().optional() }),

  provideComponentProperties({ component }) {
    component.addInput('Input');
    addDefault(component);
    component.addErrorOutput({ synchronousWith: 'Input' });
  },

  onOutputAdded: ({ component, output }) => makeCase(component, output),

  subtitle: (view) => counted(casesOf(view).length, 'case'),

  worksheet: (view) => [casesGrid(view)],

  failureSites: (view) => casesOf(view).map((output) => ({ ...partOf(output), label: output.name, canTruncate: true })),

  validate(view, report) {
    const defaults = view.component.outputs.filter(isDefault).length;
    if (defaults !== 1) {
      const message = `${view.component.name} needs one default output for the rows that meet no case, and has ${defaults}.`;
      report.error('default-output', message, { fixes: defaults === 0 ? [fix(view, 'Add one', addDefault)] : [] });
    }
    for (const output of casesOf(view)) {
      const { name, expression } = output;
      const [at, checked] = [partOf(output), view.check(expression ?? '')];
      if (expression === undefined) {
        report.error('no-expression', `${name} has no condition. Write one, or remove the case.`, { at });
      } else if (
        'scalar' in checked &&
        checked.scalar.type.kind !== 'DT_BOOL' &&
        !restsOnUnresolved(view, expression)
      ) {
        const cause = `The condition of ${name} gives ${formatType(checked.scalar.type)}, not true or false.`;
        report.error('condition-not-boolean', `${cause} Compare it with something, as in amount > 0.`, { at });
      }
    }
  },

  plan(context) {
    let rows = context.rows('Input');
    let open: Scalar | undefined;
    const steps: Rows[] = [];
    const conditions = casesOf(context).map((output) => {
      const tried = tryCase(context, rows, open, output);
      steps.push(...tried.steps);
      [rows, open] = [tried.steps[1], tried.open];
      return [output.name, tried.holds] as const;
    });
    return {
      ...Object.fromEntries(conditions.map(([name, holds]) => [name, rows.filter(holds)])),
      [validated(context.component.outputs.find(isDefault)).name]: open ? rows.filter(open) : rows,
      Errors: context.errorRows(steps.length > 0 ? steps : [rows.project([])]),
    };
  },
});
