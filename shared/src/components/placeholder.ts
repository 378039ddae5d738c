import * as z from 'zod';
import type { ComponentView } from '../analysis/component-view.ts';
import type { Fix } from '../analysis/diagnostic.ts';
import { field } from '../fields/index.ts';
import { type ComponentDefinition, defineComponent } from './definition.ts';
import { shapeOf } from './script/shape.ts';
import { skeletonOf } from './script/skeleton.ts';

const placeholderProperties = z.looseObject({
  /** What SSIS calls it. */
  title: z.string().optional(),
  /** Why it did not come in as itself, where Millrace does have its kind. */
  reason: z.string().optional(),
  /** Present, with the rest, for a Script Component. */
  language: z.string().optional(),
  source: field(z.string().default(''), {
    label: 'Original script',
    editor: 'script',
    when: ({ language }) => language !== undefined,
  }),
  readOnlyVariables: z.array(z.string()).default([]),
  readWriteVariables: z.array(z.string()).default([]),
});

/** The ports and columns stay as they are, so the flow around it does too. */
function rewriteInTypeScript(view: ComponentView<z.output<typeof placeholderProperties>>, language: string): Fix {
  const { inputs, outputs } = view.component;
  const { source, readOnlyVariables, readWriteVariables } = view.properties;
  const hasInput = inputs.length > 0;
  const kind = !hasInput ? 'scriptSource' : outputs.length > 0 ? 'scriptTransform' : 'scriptDestination';
  return {
    title: 'Rewrite in TypeScript',
    apply(edit) {
      const script = skeletonOf(shapeOf(view), { hasInput, language, source });
      edit.changeKind(view.id, kind, { script, readOnlyVariables, readWriteVariables });
    },
  };
}

/** Stands for a kind that is not in the registry. It keeps its ports and columns, and refuses to run. */
export const placeholder: ComponentDefinition = defineComponent({
  kind: 'placeholder',
  title: 'Placeholder',
  role: 'transform',
  summary: 'A component that Millrace does not have.',
  icon: 'circle-help',
  properties: placeholderProperties,

  provideComponentProperties() {},

  subtitle: ({ component, properties: { language, title } }) =>
    `Placeholder · ${language ? `${language} script` : (title ?? component.kind)}`,

  validate(view, report) {
    const { kind, name } = view.component;
    const { title, reason, language } = view.properties;
    if (language !== undefined) {
      const message = `${name} is a ${language} script, which Millrace cannot run. Rewrite it in TypeScript.`;
      report.error('placeholder', message, {
        at: { property: 'source' },
        fixes: [rewriteInTypeScript(view, language)],
      });
    } else if (title !== undefined) {
      const cause = reason ?? `Millrace has no ${title} component.`;
      report.error('placeholder', `${cause} Replace ${name} with other components to run this flow.`);
    } else
      report.error('unknown-component', `Millrace has no component of the kind "${kind}", so this flow cannot run.`);
  },

  plan() {
    throw new Error('A placeholder always has an error, and so is never planned.');
  },
});
