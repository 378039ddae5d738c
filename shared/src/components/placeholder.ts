import { z } from 'zod';
import { type ComponentDefinition, defineComponent } from './definition.ts';

/** Stands for a kind that is not in the registry. It keeps its ports and columns, and refuses to run. */
export const placeholder: ComponentDefinition = defineComponent({
  kind: 'placeholder',
  title: 'Unknown component',
  role: 'transform',
  summary: 'A component that this Millrace does not have.',
  icon: 'circle-help',
  properties: z.looseObject({}),
  provideComponentProperties() {},
  subtitle: ({ component }) => component.kind,
  validate({ component }, report) {
    report.error(
      'unknown-component',
      `Millrace has no component of the kind "${component.kind}", so this flow cannot run.`,
    );
  },
  plan() {
    throw new Error('A placeholder always has an error, and so is never planned.');
  },
});
