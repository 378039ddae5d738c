import { type ReactElement, useState } from 'react';
import { Select } from '../../ui/index.ts';
import { DraftInput } from '../controls/draft-input.tsx';
import { escapeCharacters, unescapeCharacters } from './characters.ts';
import type { ControlProps } from './field-control.tsx';
import styles from './form.module.css';

const other = 'other';

/** One of the field's presets, or any other text. */
export function CharactersInput({ id, field, value, onChange }: ControlProps): ReactElement {
  const presets = Object.entries(field.options ?? {});
  const [wantsOther, setWantsOther] = useState(false);
  const text = typeof value === 'string' ? value : '';
  const preset = presets.findIndex(([characters]) => characters === text);
  const isOther = wantsOther || (preset < 0 && value !== undefined);
  const options = presets.map(([, label], index) => ({ value: String(index), label }));
  return (
    <div className={styles.characters}>
      <Select
        id={id}
        aria-label={field.label}
        value={isOther ? other : String(preset)}
        placeholder="Not set"
        options={[...options, { value: other, label: 'Other…' }]}
        onChange={(chosen) => {
          setWantsOther(chosen === other);
          if (chosen !== other) onChange(presets[Number(chosen)]?.[0]);
        }}
      />
      {isOther && (
        <DraftInput
          aria-label={`${field.label}, as text`}
          title="\t is a tab, \r and \n are line ends, and \\ is a backslash."
          value={escapeCharacters(text)}
          onCommit={(typed) => onChange(unescapeCharacters(typed))}
        />
      )}
    </div>
  );
}
