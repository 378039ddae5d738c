import * as z from 'zod';
import { restsOnUnresolved } from '../../../analysis/output-columns.ts';
import type { PlanContext } from '../../../analysis/plan-context.ts';
import { freeName, namesOf, nextNumberedName, type Output, type Part } from '../../../document/index.ts';
import type { ComponentEditor, OutputEditor } from '../../../editing/index.ts';
import { choose, compare, failure, isNull, literal, oneErrorCode, type Rows } from '../../../plan/index.ts';
import { dt, formatType } from '../../../types/index.ts';
import { counted } from '../../../wording/index.ts';
import { type CastSettings, inLocale, locale } from '../../casting.ts';
import { defineComponent } from '../../definition.ts';
import type { Grid, GridRow } from '../../worksheet.ts';
import { Cells } from '../common/cells.ts';
import { fix } from '../common/checks.ts';
import type { View } from '../common/columns.ts';
import { expressionCodes, truth, validated } from '../common/planning.ts';

const nullCondition = oneErrorCode(-1071607764);
const caseNumber = dt('DT_I4');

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

const noCase = literal(caseNumber, null);

/** Tries a case on the rows whose `route` is still NULL. An ignored failure leaves it NULL, and so counts as false. */
function tryCase(
  context: PlanContext<CastSettings>,
  rows: Rows,
  route: string,
  output: Output,
  index: number,
): [Rows, Rows] {
  const id = context.builder.scratchId();
  const condition = inLocale(context.scalar(validated(output.expression)), context.properties.locale);
  const isFirst = index === 0;
  const value = isFirst ? condition : choose(isNull(rows.column(route)), condition, truth(false));
  const tested = rows.project([{ id, value, guard: context.guard(partOf(output), expressionCodes, output.name) }]);
  const holds = tested.column(id);
  const reason = 'The condition is NULL, and so neither true nor false. Test for NULL with ISNULL or REPLACENULL.';
  // The check stands apart from the route, which each output works out again and so must be cheap.
  const check = {
    id: context.builder.scratchId(),
    value: choose(isNull(holds), failure(caseNumber, reason), noCase),
    guard: context.guard(partOf(output), nullCondition, output.name),
  };
  const chosen = choose(holds, literal(caseNumber, String(index)), isFirst ? noCase : tested.column(route));
  return [tested, tested.project([check, { id: route, value: chosen }])];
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
    const [cases, route] = [casesOf(context), context.builder.scratchId()];
    let rows = context.rows('Input').project([{ id: route, value: noCase }]);
    const steps = cases.length === 0 ? [rows] : [];
    for (const [index, output] of cases.entries()) {
      const [tested, routed] = tryCase(context, rows, route, output, index);
      steps.push(tested, routed);
      rows = routed;
    }
    const taking = (index: number): Rows =>
      rows.filter(compare(rows.column(route), '==', literal(caseNumber, String(index))));
    return {
      ...Object.fromEntries(cases.map(({ name }, index) => [name, taking(index)])),
      [validated(context.component.outputs.find(isDefault)).name]: rows.filter(isNull(rows.column(route))),
      Errors: context.errorRows(steps),
    };
  },
});
