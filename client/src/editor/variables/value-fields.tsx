import { type DataType, familyOf, isTemporal, type TypeFamily, unboundedText } from '@millrace/shared/types';
import type { ReactElement } from 'react';
import { Checkbox, Select, TextInput } from '../../ui/index.ts';
import { ExpressionBox } from '../code/expression-editor.tsx';
import { Labelled, Remark } from '../controls/labelled.tsx';
import { TypeForm } from '../controls/type-picker.tsx';
import form from '../form/form.module.css';
import type { Declared } from './homes.ts';
import { useScope } from './use-scope.ts';

const examples: Record<TypeFamily, string | undefined> = {
  text: undefined,
  boolean: 'true',
  integer: '-1234',
  decimal: '-1234.50',
  float: '1.5e3',
  date: '2024-03-01',
  time: '08:00:00',
  timestamp: '2024-03-01 08:00:00',
  guid: '{6F9619FF-8B86-D011-B42D-00C04FC964FF}',
  binary: '0AFF',
};

/** How a value of the type is written, unless any text will do. */
export const exampleOf = (type: DataType): string | undefined => examples[familyOf(type)];

/** The three things that a variable can hold, each with the settings that make it so. */
export const contents = {
  value: { label: 'A value', settings: { expression: undefined, isObject: undefined } },
  computed: {
    label: 'The result of an expression',
    settings: { expression: '', isObject: undefined, fromCaller: undefined, raisesChangedEvent: undefined },
  },
  object: {
    label: 'A result set (Object)',
    settings: { expression: undefined, isObject: true, type: unboundedText, value: null },
  },
} satisfies Record<string, { label: string; settings: Partial<Declared> }>;
type Content = keyof typeof contents;

export interface DraftProps {
  readonly draft: Declared;
  update(changes: Partial<Declared>): void;
}

export function ContentChoice({ draft, update }: DraftProps): ReactElement {
  const content: Content = draft.isObject ? 'object' : draft.expression === undefined ? 'value' : 'computed';
  const options = (Object.keys(contents) as Content[]).map((value) => ({ value, label: contents[value].label }));
  return (
    <Labelled label="Holds">
      {(id) => <Select id={id} value={content} options={options} onChange={(to) => update(contents[to].settings)} />}
    </Labelled>
  );
}

function Literal({ draft, update }: DraftProps): ReactElement {
  const example = exampleOf(draft.type);
  return (
    <Labelled label="Value" help={example && `Written like ${example}`}>
      {(id) => (
        <div className={form.row}>
          <TextInput
            id={id}
            value={draft.value ?? ''}
            disabled={draft.value === null}
            onChange={({ target }) => update({ value: target.value })}
          />
          <Checkbox
            label="NULL"
            checked={draft.value === null}
            onChange={(isNull) => update({ value: isNull ? null : '' })}
          />
        </div>
      )}
    </Labelled>
  );
}

/** The type, and the value or the expression that gives it. */
export function ValueFields({ draft, update }: DraftProps): ReactElement {
  const scope = useScope(draft.scope);
  const { expression, isObject, sensitive } = draft;
  if (isObject)
    return (
      <Remark help="An Execute SQL task, a Recordset Destination or a script fills it, for a loop or a script to read." />
    );
  return (
    <>
      <TypeForm type={draft.type} onChange={(type) => update({ type })} />
      {expression === undefined ? (
        !sensitive && <Literal draft={draft} update={update} />
      ) : (
        <Labelled label="Expression" help="It is evaluated each time the variable is read.">
          {() => (
            <ExpressionBox
              label="Expression"
              value={expression}
              scope={scope}
              onCommit={(text) => update({ expression: text })}
            />
          )}
        </Labelled>
      )}
      {isTemporal(draft.type) && !draft.foreign && (
        <Checkbox
          label="Cut a time that is too exact for it, with a warning, instead of failing"
          checked={Boolean(draft.cutsSeconds)}
          onChange={(isOn) => update({ cutsSeconds: isOn || undefined })}
        />
      )}
    </>
  );
}
