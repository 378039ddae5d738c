import { connectionKindOf, countMarkers } from '@millrace/shared/connections';
import type { Json } from '@millrace/shared/document';

import { X } from 'lucide-react';
import { type ReactElement, use } from 'react';
import { Button, Select } from '../../ui/index.ts';
import { SqlEditor } from '../code/sql-editor.tsx';
import { useEditing } from '../context.ts';
import { Remark } from '../controls/labelled.tsx';
import ScriptEditor from '../script/index.ts';
import type { ControlProps } from './field-control.tsx';
import { FieldScopeContext } from './field-scope.ts';
import styles from './form.module.css';

// The field editors that draw on the component or task being edited.

const namesIn = (value: Json | undefined): string[] => (Array.isArray(value) ? value.map(String) : []);

const optionsOf = (names: readonly string[]): { value: string; label: string }[] =>
  names.map((name) => ({ value: name, label: name }));

/** The package's own come first. */
function useVariableNames(): string[] {
  const names = use(FieldScopeContext).variables.map(({ name }) => name);
  const isSystem = (name: string): number => Number(name.startsWith('System::'));
  return names.sort((a, b) => isSystem(a) - isSystem(b));
}

function useExternalNames(): string[] {
  const { inputs, outputs } = useEditing().analysis.component;
  const snapshot = [...inputs, ...outputs].find((port) => port.externalMetadata)?.externalMetadata;
  return snapshot?.columns.map(({ name }) => name) ?? [];
}

type ChoiceProps = ControlProps & { readonly names: readonly string[] };

function OneOf({ id, field, value, names, onChange }: ChoiceProps): ReactElement {
  const chosen = String(value ?? '');
  return (
    <Select
      id={id}
      aria-label={field.label}
      value={chosen}
      placeholder={`${chosen} (missing)`}
      options={[{ value: '', label: 'None' }, ...optionsOf(names)]}
      onChange={(name) => onChange(name || undefined)}
    />
  );
}

function SomeOf({ id, field, value, names, onChange }: ChoiceProps): ReactElement {
  const chosen = namesIn(value);
  return (
    <div className={styles.chips}>
      {chosen.map((name) => (
        <Button
          key={name}
          size="small"
          className={names.includes(name) ? styles.chip : styles.lostChip}
          aria-label={`Remove ${name} from ${field.label}`}
          onClick={() => onChange(chosen.filter((other) => other !== name))}
        >
          {name}
          <X size={12} aria-hidden />
        </Button>
      ))}
      <Select
        id={id}
        aria-label={field.label}
        className={styles.adder}
        value=""
        placeholder="Add…"
        options={optionsOf(names.filter((name) => !chosen.includes(name)))}
        onChange={(name) => onChange([...chosen, name])}
      />
    </div>
  );
}

export const VariableChoice = (props: ControlProps): ReactElement => <OneOf {...props} names={useVariableNames()} />;

export const VariableChoices = (props: ControlProps): ReactElement => <SomeOf {...props} names={useVariableNames()} />;

export const ExternalColumnChoice = (props: ControlProps): ReactElement => (
  <OneOf {...props} names={useExternalNames()} />
);

export const ExternalColumnChoices = (props: ControlProps): ReactElement => (
  <SomeOf {...props} names={useExternalNames()} />
);

export function ParameterChoices({ field, value, onChange }: ControlProps): ReactElement {
  const { sql = '', connectionKind = '' } = use(FieldScopeContext);
  const names = useVariableNames();

  const markers = countMarkers(sql, connectionKindOf(connectionKind) ?? {});
  const bound = Array.from({ length: markers }, (_, index) => namesIn(value)[index] ?? '');
  if (markers === 0) return <Remark help="Write ? in the query wherever a variable's value should go." />;
  return (
    <div className={styles.form}>
      {[...bound.entries()].map(([index, name]) => (
        <div key={index} className={styles.row}>
          <code className={styles.marker}>? {index + 1}</code>
          <OneOf
            field={{ ...field, label: `Parameter ${index + 1}` }}
            value={name}
            names={names}
            onChange={(chosen) => onChange(bound.with(index, String(chosen ?? '')))}
          />
        </div>
      ))}
    </div>
  );
}

/** A half-typed query may well be valid, and its discovery would drop columns: so it waits for the user to leave. */
export function SqlField({ field, value, span, onChange }: ControlProps): ReactElement {
  return (
    <SqlEditor
      label={field.label}
      connectionKind={use(FieldScopeContext).connectionKind}
      value={String(value ?? '')}
      placeholder="Ctrl+Enter, or leaving the box, applies the text."
      span={span}
      lines={6}
      waitsForBlur
      onCommit={onChange}
    />
  );
}

export function ScriptField({ value, span, onChange }: ControlProps): ReactElement {
  return <ScriptEditor analysis={useEditing().analysis} value={String(value ?? '')} span={span} onChange={onChange} />;
}
