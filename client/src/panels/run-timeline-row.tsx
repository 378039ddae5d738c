import { isCallStep, type Run } from '@millrace/shared/runs';
import { hasErrors, type Span } from '@millrace/shared/runs/timeline';
import clsx from 'clsx';
import { ChevronDown, ChevronRight, Zap } from 'lucide-react';
import type { CSSProperties, ReactElement, ReactNode } from 'react';
import { packageNameOf } from '../state/index.ts';
import { counted, formatCount, formatDuration, ToneIcon } from '../ui/index.ts';
import { CalledLink, TaskLink } from './run-links.tsx';
import { RunIcon, statusNames } from './run-state.tsx';
import styles from './run-timeline.module.css';
import shared from './runs.module.css';

interface RowProps {
  readonly depth: number;
  readonly toggle?: ReactNode;
  readonly rows?: ReactNode;
  readonly time?: string;
  readonly bar?: ReactNode;
  readonly children: ReactNode;
}

export const Row = ({ depth, toggle, rows, time, bar, children }: RowProps): ReactElement => (
  <div className={styles.row} style={{ '--depth': depth } as CSSProperties}>
    <div className={styles.label}>
      <span className={styles.toggle}>{toggle}</span>
      {children}
    </div>
    <span className={shared.figures}>{rows}</span>
    <span className={shared.figures}>{time}</span>
    <span className={styles.track}>{bar}</span>
  </div>
);

function Name({ span: { at, kind, name } }: { readonly span: Span }): ReactNode {
  const [file, step] = [at.findLast(isCallStep)?.call, String(at.at(-1))];
  if (kind === 'turn')
    return (
      <span>
        {!name.endsWith(` ${step}`) && <span className={styles.number}>{formatCount(Number(step))} </span>}
        {name}
      </span>
    );
  if (file === undefined) return <TaskLink id={step} nameInRun={name} />;
  if (kind === 'package') return <CalledLink file={file} name={packageNameOf(file)} />;
  return <CalledLink file={file} name={name} task={step} />;
}

function rowsOf({ rows, uncommitted, redirected }: Span): string {
  const parts = [
    rows !== undefined && counted(rows, 'row'),
    uncommitted && `${formatCount(uncommitted)} not committed`,
    redirected && `${formatCount(redirected)} redirected`,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** An error is not repeated above the task that shows it. */
function remarkOn({ kind, state, message, error, within }: Span, isOpen: boolean): string | undefined {
  if (!isOpen || kind === 'turn') return message ?? error;
  return state === 'failed' && within?.some(hasErrors) ? undefined : message;
}

interface SpanRowProps {
  readonly run: Run;
  readonly span: Span;
  readonly depth: number;
  readonly isOpen: boolean;
  onToggle?(): void;
}

export function SpanRow({ run, span, depth, isOpen, onToggle }: SpanRowProps): ReactElement {
  const began = Date.parse(run.startedAt);
  const { name, kind, startedAt, endedAt = Math.max(startedAt, began + run.milliseconds) } = span;
  // The log of a killed run stops short, with its spans still open.
  const isCutOff = span.state === 'running' && run.status !== 'running';
  const state = isCutOff ? run.status : span.state;
  const hasRun = !['skipped', 'disabled', 'restored'].includes(state);
  const remark = remarkOn(span, isOpen) ?? (isCutOff ? 'Cut off' : undefined);
  const share = (milliseconds: number): string =>
    `${Math.min(100, (100 * milliseconds) / Math.max(1, run.milliseconds))}%`;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <Row
      depth={depth}
      rows={rowsOf(span)}
      time={hasRun ? formatDuration(endedAt - startedAt) : statusNames[state]}
      toggle={
        onToggle && (
          <button type="button" aria-label={`Within ${name}`} aria-expanded={isOpen} onClick={onToggle}>
            <Chevron size={14} aria-hidden />
          </button>
        )
      }
      bar={
        hasRun && (
          <span
            className={clsx(styles.bar, styles[state])}
            style={{ left: share(startedAt - began), width: share(endedAt - startedAt) }}
            title={`Started at ${new Date(startedAt).toLocaleTimeString(undefined, { hourCycle: 'h23' })}`}
          />
        )
      }
    >
      {state === 'succeeded' && span.error !== undefined ? (
        <ToneIcon tone="warning" />
      ) : (
        <span role="img" aria-label={statusNames[state]}>
          <RunIcon status={state} />
        </span>
      )}
      {kind === 'handler' && <Zap size={13} className={styles.number} role="img" aria-label="Event handler" />}
      <Name span={span} />
      <span
        className={clsx(styles.remark, state === 'failed' && !(isOpen && kind === 'turn') && styles.inFull)}
        title={remark}
      >
        {remark}
      </span>
    </Row>
  );
}
