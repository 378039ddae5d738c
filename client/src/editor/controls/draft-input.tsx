import { type ComponentProps, type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';
import { TextInput } from '../../ui/index.ts';

interface Props extends Omit<ComponentProps<typeof TextInput>, 'value' | 'onChange'> {
  readonly value: string;
  onCommit(text: string): void;
}

/** A text box whose typing becomes one edit: on Enter, on leaving it, or when it is taken off the screen. */
export function DraftInput({ value, onCommit, ...input }: Props): ReactElement {
  const [draft, setDraft] = useState<string>();
  const pending = useRef<string>(undefined);

  function type(text: string | undefined): void {
    pending.current = text;
    setDraft(text);
  }

  function commit(): void {
    const text = pending.current;
    type(undefined);
    if (text !== undefined && text !== value) onCommit(text);
  }

  const commitOnLeaving = useEffectEvent(commit);
  useEffect(() => () => commitOnLeaving(), []);

  return (
    <TextInput
      {...input}
      value={draft ?? value}
      onChange={(event) => type(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === 'Enter') commit();
        if (event.key === 'Escape' && draft !== undefined) {
          event.stopPropagation();
          type(undefined);
        }
      }}
    />
  );
}
