import type { Comparison } from '@millrace/shared/types';
import type { ReactElement } from 'react';
import { Checkbox } from '../../ui/index.ts';
import { Flyout } from '../controls/flyout.tsx';

const rules = Object.entries({
  ignoreCase: 'case',
  ignoreAccents: 'accents',
  ignoreTrailingSpaces: 'trailing spaces',
  ignoreKanaType: 'kana type',
  ignoreWidth: 'character width',
  ignoreSymbols: 'symbols',
} satisfies Record<keyof Comparison, string>) as [keyof Comparison, string][];

interface Props {
  readonly id?: string;
  readonly label: string;
  readonly value: Comparison;
  onChange(comparison: Comparison): void;
}

export function ComparisonPicker({ id, label, value, onChange }: Props): ReactElement {
  const ignored = rules.filter(([rule]) => value[rule]).map(([, what]) => what);
  return (
    <Flyout id={id} label={label} summary={ignored.length > 0 ? `Ignore ${ignored.join(', ')}` : 'Exact'}>
      {rules.map(([rule, what]) => {
        const { [rule]: isOn = false, ...others } = value;
        const toggle = (): void => onChange(isOn ? others : { ...others, [rule]: true });
        return <Checkbox key={rule} label={`Ignore ${what}`} checked={isOn} onChange={toggle} />;
      })}
    </Flyout>
  );
}
