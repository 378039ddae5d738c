import type { ComponentView } from '../../analysis/component-view.ts';
import type { PlanContext } from '../../analysis/plan-context.ts';
import type { Id } from '../../document/index.ts';
import type { Rows } from '../../plan/index.ts';
import { type ComponentDefinition, type ComponentFamily, defineComponent } from '../definition.ts';
import { type ScriptProperties, scriptProperties } from './properties.ts';
import { shapeOf } from './shape.ts';
import { validateScript } from './validate.ts';

export { compileScript, lifecycle } from './compile.ts';
export { scriptDeclarations } from './declarations.ts';
export { listedAmong, namespacesOf, rowColumnsOf, type ScriptView } from './shape.ts';
export { childrenOf, nodesOf, type SyntaxNode } from './syntax.ts';

const family: ComponentFamily = {
  title: 'Script',
  summary: 'Runs your own TypeScript as a source, a transformation or a destination.',
  icon: 'code-xml',
  question: 'How will the script be used?',
};

function plan(context: PlanContext<ScriptProperties>): Record<string, Rows> {
  const { builder, component, properties } = context;
  const { script: source, timeLimit, memoryLimit } = properties;
  const input = component.inputs[0] && context.rows('Input').relation;
  const run = builder.add({ op: 'script', input, source, timeLimit, memoryLimit, ...shapeOf(context) }, []);
  return Object.fromEntries(
    component.outputs.map(({ name }) => {
      const columns = context.outputColumns(name).columns.map(({ id, type }) => ({ id, type }));
      return [name, builder.add({ op: 'scriptOutput', of: run.relation, output: name }, columns)];
    }),
  );
}

const madeFrom = ({ component }: ComponentView<unknown>): Id[] =>
  component.inputs.flatMap(({ columns }) => columns.map(({ lineageId }) => lineageId));

const common = { family, icon: family.icon, readsColumnNames: true, madeFrom, validate: validateScript, plan };

export const scriptComponents: readonly ComponentDefinition[] = [
  defineComponent({
    ...common,
    kind: 'scriptSource',
    title: 'Script Source',
    role: 'source',
    summary: 'Makes rows with TypeScript.',
    allows: ['outputs', 'outputColumns', 'declaredTypes', 'sortClaims'],
    properties: scriptProperties('source'),
    provideComponentProperties({ component }) {
      component.addOutput('Output');
    },
  }),
  defineComponent({
    ...common,
    kind: 'scriptTransform',
    title: 'Script Transformation',
    role: 'transform',
    summary: 'Changes, directs, combines or splits rows with TypeScript.',
    allows: ['outputs', 'synchronousInput', 'outputColumns', 'declaredTypes', 'readWrite', 'sortClaims'],
    properties: scriptProperties('transform'),
    provideComponentProperties({ component }) {
      component.addInput('Input');
      component.addOutput('Output', { synchronousWith: 'Input' });
    },
  }),
  defineComponent({
    ...common,
    kind: 'scriptDestination',
    title: 'Script Destination',
    role: 'destination',
    summary: 'Takes in rows with TypeScript, to check them or to sum them up in variables.',
    properties: scriptProperties('destination'),
    provideComponentProperties({ component }) {
      component.addInput('Input');
    },
  }),
];
