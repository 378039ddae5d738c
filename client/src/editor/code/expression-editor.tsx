import type { Place } from '@millrace/shared/analysis';
import { checkExpression, displayExpression, type ExpressionScope } from '@millrace/shared/expressions';
import { formatType } from '@millrace/shared/types';
import { type ReactElement, useMemo, useState } from 'react';
import { isWithin, useEditing } from '../context.ts';
import styles from './code.module.css';
import { CodeEditor } from './code-editor.tsx';
import { expressionLanguage } from './expression-language.ts';

interface Props {
  readonly label: string;
  /** In stored form. */
  readonly expression: string;
  /** The part that the expression belongs to. */
  readonly place: Place;
  onCommit(text: string): void;
}

export function ExpressionEditor({ label, expression, place, onCommit }: Props): ReactElement {
  const { analysis, focus } = useEditing();
  const { view, component } = analysis;
  const { columns } = view.getVirtualInput(component.inputs[0]?.name ?? '');
  // The variables are a new list after every edit; a new scope would close an open completion list.
  const variables = JSON.stringify(view.variables);
  const scope = useMemo((): ExpressionScope => ({ columns, variables: JSON.parse(variables) }), [columns, variables]);
  const lost = (component.inputs[0]?.columns ?? [])
    .filter(({ lineageId }) => expression.includes(lineageId) && !columns.some(({ id }) => id === lineageId))
    .map(({ lineageId: id, name }) => ({ id, name, componentName: 'lost' }));
  const span = isWithin(focus, place) ? focus?.span : undefined;
  return (
    <ExpressionBox
      label={label}
      value={displayExpression(expression, [...columns, ...lost])}
      scope={scope}
      span={span}
      onCommit={onCommit}
    />
  );
}

interface BoxProps extends Pick<Props, 'label' | 'onCommit'> {
  /** As the user reads it. */
  readonly value: string;
  /** Keep it stable between renders. */
  readonly scope: ExpressionScope;
  readonly span?: Place['span'];
}

/** An expression with completion, and its type or its fault underneath. */
export function ExpressionBox({ label, value, scope, span, onCommit }: BoxProps): ReactElement {
  const language = useMemo(() => expressionLanguage(scope), [scope]);
  const [text, setText] = useState(value);
  return (
    <div>
      <CodeEditor
        label={label}
        value={value}
        extensions={language}
        placeholder="Type an expression. Ctrl+Space lists what it can use."
        span={span}
        onInput={setText}
        onCommit={onCommit}
      />
      <Verdict text={text} scope={scope} />
    </div>
  );
}

function Verdict({ text, scope }: { text: string; scope: ExpressionScope }): ReactElement {
  const checked = useMemo(() => (text.trim() ? checkExpression(text, scope) : undefined), [text, scope]);
  const fault = checked && 'fault' in checked ? checked.fault.message : undefined;
  return (
    <p className={styles.verdict} role="status" data-faulty={fault ? true : undefined}>
      {fault}
      {checked && 'scalar' in checked && (
        <>
          Gives <code>{formatType(checked.scalar.type)}</code>
          {checked.warnings.map(({ message }) => ` · ${message}`)}
        </>
      )}
    </p>
  );
}
