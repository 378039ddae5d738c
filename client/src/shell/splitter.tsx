import clsx from 'clsx';
import { type KeyboardEvent, type PointerEvent, type ReactElement, useRef } from 'react';
import styles from './designer.module.css';

interface SplitterProps {
  readonly label: string;
  /** The edge of the pane on which it lies. */
  readonly edge: 'left' | 'top';
  readonly size: number;
  readonly least: number;
  readonly most: number;
  onResize(size: number): void;
}

const keySteps: Record<string, number> = { ArrowLeft: 24, ArrowUp: 24, ArrowRight: -24, ArrowDown: -24 };

/** Resizes its pane, by pointer or by arrow keys. */
export function Splitter({ label, edge, size, least, most, onResize }: SplitterProps): ReactElement {
  const farEdge = useRef(0);
  const placeOf = ({ clientX, clientY }: PointerEvent): number => (edge === 'left' ? clientX : clientY);
  const clamped = (wanted: number): number => Math.round(Math.max(least, Math.min(most, wanted)));

  function onPointerDown(event: PointerEvent): void {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    farEdge.current = placeOf(event) + clamped(size);
  }
  function onPointerMove(event: PointerEvent): void {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) onResize(clamped(farEdge.current - placeOf(event)));
  }
  function onKeyDown({ key }: KeyboardEvent): void {
    if (keySteps[key]) onResize(clamped(size + keySteps[key]));
  }

  return (
    <hr
      className={clsx(styles.splitter, styles[edge])}
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === 'left' ? 'vertical' : 'horizontal'}
      aria-valuenow={clamped(size)}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    />
  );
}
