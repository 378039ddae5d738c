import {
  type ExpressionOwner,
  expressibleFields,
  type Formula,
  ownerIn,
  type Place,
  scopeOfOwner,
} from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import type { FieldEntry } from '@millrace/shared/fields';
import { Trash2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { edit, useDesigner, useDocument } from '../../state/index.ts';
import { IconButton, Select } from '../../ui/index.ts';
import { ExpressionBox } from '../code/expression-editor.tsx';
import { Labelled } from '../controls/labelled.tsx';
import { Section } from '../controls/pane.tsx';
import { FormulaValue } from './formula-value.tsx';
import { useScope } from './use-scope.ts';
import styles from './variables.module.css';

interface ListProps {
  /** The properties that can have one. */
  readonly fields: readonly FieldEntry[];
  readonly expressions: Readonly<Record<string, string>> | undefined;
  /** The task whose variables they see; the package's alone if absent. */
  readonly taskId?: Id;
  readonly focus?: Place;
  /** Their values are shown, for as long as their text is the one in the list. */
  readonly formulas?: readonly Formula[];
  /** With undefined, the property has no expression. */
  onChange(property: string, expression: string | undefined): void;
}

/** Property expressions for a form that keeps a draft of its own. */
export function ExpressionList({ fields, expressions = {}, taskId, focus, formulas, onChange }: ListProps): ReactNode {
  const scope = useScope(taskId);
  // A row stays while its text is blank, which the package does not store.
  const [opened, setOpened] = useState(() => Object.keys(expressions));
  const shown = [...new Set([...opened, ...Object.keys(expressions)])];
  const free = fields.filter(({ name }) => !shown.includes(name));
  if (fields.length === 0 && shown.length === 0) return null;

  function row(name: string): ReactElement {
    const label = fields.find((field) => field.name === name)?.label ?? name;
    const remove = (): void => {
      setOpened(opened.filter((other) => other !== name));
      onChange(name, undefined);
    };
    return (
      <Labelled key={name} label={label}>
        {() => (
          <div className={styles.expression}>
            <ExpressionBox
              label={`Expression for ${label}`}
              value={expressions[name] ?? ''}
              scope={scope}
              span={focus?.propertyExpression && focus.property === name ? focus.span : undefined}
              onCommit={(text) => onChange(name, text.trim() ? text : undefined)}
            />
            <IconButton icon={Trash2} label={`Remove the expression for ${label}`} onClick={remove} />
            <FormulaValue
              formula={formulas?.find(({ property, text }) => property === name && text === expressions[name])}
            />
          </div>
        )}
      </Labelled>
    );
  }

  return (
    <Section title="Expressions" help="An expression sets a property when the package runs, in place of its own value.">
      {shown.map(row)}
      {free.length > 0 && (
        <Select
          className={styles.adder}
          aria-label="Add an expression"
          value=""
          placeholder="Add an expression for…"
          options={free.map(({ name, label }) => ({ value: name, label }))}
          onChange={(name) => setOpened([...shown, name])}
        />
      )}
    </Section>
  );
}

interface Props {
  readonly owner: ExpressionOwner;
  readonly focus?: Place;
}

/** The property expressions of the package, a task or a component. Each change is an edit. */
export function PropertyExpressions({ owner, focus }: Props): ReactNode {
  const document = useDocument();
  const environment = useDesigner((state) => state.environment);
  const formulas = useDesigner(({ analysis }) => analysis.formulas);
  return (
    <ExpressionList
      formulas={formulas.filter((formula) => JSON.stringify(formula.owner) === JSON.stringify(owner))}
      fields={expressibleFields(document, environment, owner)}
      expressions={ownerIn(document, environment, owner)?.propertyExpressions}
      taskId={scopeOfOwner(document, owner)}
      focus={focus}
      onChange={(property, text) => edit((transaction) => transaction.setPropertyExpression(owner, property, text))}
    />
  );
}
