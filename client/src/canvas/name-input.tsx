import clsx from 'clsx';
import type { KeyboardEvent, ReactElement } from 'react';
import { useDesigner } from '../state/index.ts';
import styles from './component-node.module.css';

export const takeFocus = (input: HTMLInputElement | HTMLTextAreaElement | null): void => {
  input?.focus();
  input?.select();
};

interface NameInputProps {
  readonly label: string;
  readonly name: string;
  onRename(name: string): void;
}

/** Stands in for a node's name while the store's `renaming` is that node. */
export function NameInput({ label, name, onRename }: NameInputProps): ReactElement {
  function finish(typed: string): void {
    useDesigner.setState({ renaming: undefined });
    if (typed !== name) onRename(typed.trim());
  }
  function onKeyDown({ key, currentTarget: input }: KeyboardEvent<HTMLInputElement>): void {
    if (key === 'Escape') input.value = name;
    if (key === 'Escape' || key === 'Enter') input.closest<HTMLElement>('.react-flow__node')?.focus();
  }
  return (
    <input
      ref={takeFocus}
      className={clsx(styles.nameInput, 'nodrag')}
      aria-label={label}
      defaultValue={name}
      onBlur={(event) => finish(event.target.value)}
      onKeyDown={onKeyDown}
      onDoubleClick={(event) => event.stopPropagation()}
    />
  );
}
