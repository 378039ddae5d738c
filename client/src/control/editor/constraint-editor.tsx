import type { Place } from '@millrace/shared/analysis';
import type { Constraint, Id, Json } from '@millrace/shared/document';
import { field } from '@millrace/shared/fields';
import type { ReactElement } from 'react';
import * as z from 'zod';
import { ExpressionBox } from '../../editor/code/expression-editor.tsx';
import { Labelled } from '../../editor/controls/labelled.tsx';
import { Pane, Section } from '../../editor/controls/pane.tsx';
import { SettingsForm } from '../../editor/form/settings-form.tsx';
import { useScope } from '../../editor/variables/use-scope.ts';
import { edit, useDocument } from '../../state/index.ts';
import { outcomeNames } from '../wording.ts';
import { OwnSettings } from './general-settings.tsx';
import { waitsFor } from './setting-groups.ts';

const ownSettings = z.object({
  evaluation: field(z.enum(['outcome', 'expression', 'both', 'either']).default('outcome'), {
    label: 'Goes by',
    options: {
      outcome: 'The outcome',
      expression: 'An expression',
      both: 'The outcome and an expression',
      either: 'The outcome or an expression',
    },
  }),
  outcome: field(z.enum(['success', 'failure', 'completion']).default('success'), {
    label: 'Outcome',
    options: outcomeNames,
    help: 'Completion is success or failure.',
    when: ({ evaluation }) => evaluation !== 'expression',
  }),
});

interface Props {
  readonly id: Id;
  readonly constraint: Constraint;
  readonly focus: Place | undefined;
}

export function ConstraintForm({ id, constraint, focus }: Props): ReactElement {
  const { from, to, outcome, evaluation = 'outcome', expression = '' } = constraint;
  const { tasks } = useDocument();
  const scope = useScope(tasks[from]?.parent);
  const change = (name: string, value: Json | undefined): void =>
    void edit((transaction) => transaction.putConstraint({ ...constraint, [name]: value }, id));
  return (
    <Pane>
      <SettingsForm schema={ownSettings} stored={{ outcome, evaluation }} onChange={change} />
      {evaluation !== 'outcome' && (
        <Labelled label="Expression" help={`It is evaluated when ${tasks[from]?.name} has ended, and must give true.`}>
          {() => (
            <ExpressionBox
              label="Expression"
              value={expression}
              scope={scope}
              span={focus?.span}
              onCommit={(text) => change('expression', text)}
            />
          )}
        </Labelled>
      )}
      <Section title={tasks[to]?.name ?? to}>
        <OwnSettings owner={to} shown={[waitsFor]} />
      </Section>
    </Pane>
  );
}
