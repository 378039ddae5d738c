import type { ComponentAnalysis } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import { portSize } from '@millrace/shared/layout';
import { Handle, type NodeProps, type Position } from '@xyflow/react';
import clsx from 'clsx';
import { type KeyboardEvent, memo, type ReactElement } from 'react';
import { edit, useComponentAnalysis, useDesigner } from '../state/index.ts';
import { ComponentIcon } from '../ui/index.ts';
import styles from './component-node.module.css';
import { type ComponentElement, handleIdOf, handleTypeOf, isNameWorthShowing } from './elements.ts';
import type { PlacedPort } from './geometry.ts';
import { RunBadge, StatusBadge } from './status-badge.tsx';

function Port({ port, analysis }: { readonly port: PlacedPort; readonly analysis: ComponentAnalysis }): ReactElement {
  const { side, name, face, isAttached, isError, x, y } = port;
  const isSpare = isError || analysis.definition.grows === side;
  // An attached output is named on its path.
  const isNamed = (isError || isNameWorthShowing(analysis.component, side)) && !(isAttached && side === 'output');
  return (
    <Handle
      id={handleIdOf(name)}
      type={handleTypeOf(side)}
      position={face as Position}
      className={clsx(styles.port, styles[face], isAttached && styles.attached, isError && styles.error)}
      style={{ left: x - portSize / 2, top: y - portSize / 2, width: portSize, height: portSize }}
      title={name}
      {...{ [`data-${side}`]: name }}
    >
      {isNamed && <span className={clsx(styles.portName, isSpare && styles.onRequest)}>{name}</span>}
    </Handle>
  );
}

const takeFocus = (input: HTMLInputElement | null): void => {
  input?.focus();
  input?.select();
};

function NameInput({ id, name }: { readonly id: Id; readonly name: string }): ReactElement {
  function finish(typed: string): void {
    useDesigner.setState({ renaming: undefined });
    if (typed.trim() !== name) edit((transaction) => transaction.renameComponent(id, typed.trim()));
  }
  function onKeyDown({ key, currentTarget: input }: KeyboardEvent<HTMLInputElement>): void {
    if (key === 'Escape') input.value = name;
    if (key === 'Escape' || key === 'Enter') input.closest<HTMLElement>('.react-flow__node')?.focus();
  }
  return (
    <input
      ref={takeFocus}
      className={clsx(styles.nameInput, 'nodrag')}
      aria-label="Component name"
      defaultValue={name}
      onBlur={(event) => finish(event.target.value)}
      onKeyDown={onKeyDown}
      onDoubleClick={(event) => event.stopPropagation()}
    />
  );
}

function Card({ id, data, selected }: NodeProps<ComponentElement>): ReactElement | null {
  const analysis = useComponentAnalysis(id);
  const isRenaming = useDesigner((state) => state.renaming === id);
  if (!analysis) return null;
  const { component, definition, status } = analysis;
  const subtitle = analysis.subtitle ?? (component.name.startsWith(definition.title) ? undefined : definition.title);
  return (
    <div className={clsx(styles.card, selected && styles.selected)} data-status={status}>
      <ComponentIcon definition={definition} tile />
      <div className={styles.text} title={[component.name, subtitle, component.description].filter(Boolean).join('\n')}>
        {isRenaming ? <NameInput id={id} name={component.name} /> : <div className={styles.name}>{component.name}</div>}
        {subtitle && <div className={styles.subtitle}>{subtitle}</div>}
      </div>
      <StatusBadge analysis={analysis} />
      <RunBadge id={id} isEndpoint={definition.role !== 'transform'} />
      {data.ports.map((port) => (
        <Port key={`${port.side} ${port.name}`} port={port} analysis={analysis} />
      ))}
    </div>
  );
}

/** It does not depend on its position, so a drag draws nothing again. */
export const ComponentNode = memo(Card, (a, b) => a.id === b.id && a.data === b.data && a.selected === b.selected);
