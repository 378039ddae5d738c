import type { Cell } from '@millrace/shared/components';
import type { Command } from '@millrace/shared/editing';
import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { edit } from '../../state/index.ts';
import { Button, Checkbox, Select } from '../../ui/index.ts';
import { ExpressionEditor } from '../code/expression-editor.tsx';
import { DraftInput } from '../controls/draft-input.tsx';
import { Name } from '../controls/table.tsx';
import { TypePicker } from '../controls/type-picker.tsx';
import { ComparisonPicker } from '../form/comparison-picker.tsx';

interface Props {
  readonly cell: Cell;
  /** Its accessible name. */
  readonly label: string;
}

const setter =
  <Value,>(cell: { set(value: Value): Command }) =>
  (value: Value): void =>
    void edit(cell.set(value));

/** The name of a row that the button adds is selected, ready to be typed over. */
function runAction(button: HTMLElement, command: Command): void {
  const section = button.closest('section');
  const names = (): HTMLInputElement[] => [
    ...(section?.querySelectorAll<HTMLInputElement>('td input[type=text]') ?? []),
  ];
  const before = new Set(names());
  flushSync(() => edit(command));
  const added = names().find((input) => !before.has(input));
  added?.focus();
  added?.select();
}

export function CellControl({ cell, label }: Props): ReactElement {
  const { placeholder } = cell;
  switch (cell.kind) {
    case 'label':
      return <Name detail={cell.detail}>{cell.value}</Name>;
    case 'button':
      return (
        <Button
          icon={cell.value.startsWith('Add') ? Plus : undefined}
          onClick={({ currentTarget }) => runAction(currentTarget, cell.command)}
        >
          {cell.value}
        </Button>
      );
    case 'text':
      return <DraftInput aria-label={label} value={cell.value} placeholder={placeholder} onCommit={setter(cell)} />;
    case 'checkbox':
      return <Checkbox hideLabel label={label} checked={cell.value} onChange={setter(cell)} />;
    case 'choice': {
      const options = cell.options.map(({ value, label, detail }) => ({
        value,
        label: detail && value !== cell.value ? `${label} · ${detail}` : label,
      }));
      const title = cell.options.find(({ value }) => value === cell.value)?.detail;
      return (
        <Select
          aria-label={label}
          title={title}
          value={cell.value}
          placeholder={placeholder}
          options={options}
          onChange={setter(cell)}
        />
      );
    }
    case 'type':
      return (
        <TypePicker
          label={label}
          type={cell.value ?? cell.inferred}
          isInferred={!cell.value}
          onChange={setter(cell)}
          onInfer={'inferred' in cell ? () => edit(cell.set(undefined)) : undefined}
        />
      );
    case 'expression':
      return (
        <ExpressionEditor
          label={label}
          expression={cell.value}
          place={cell.place ?? {}}
          onCommit={(text) => edit(cell.set(text), { merge: label })}
        />
      );
    case 'comparison':
      return <ComparisonPicker label={label} value={cell.value} onChange={setter(cell)} />;
  }
}
