import type { ComponentAnalysis, Diagnostic } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import clsx from 'clsx';
import { Check, History, RefreshCw, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { isBeingRead, reveal, shownRun, useDesigner, useRuns } from '../state/index.ts';
import { counted, formatCount, Spinner } from '../ui/index.ts';
import styles from './status-badge.module.css';

interface ProblemCountsProps {
  readonly diagnostics: readonly Diagnostic[];
  readonly status?: ComponentAnalysis['status'];
  readonly isReading?: boolean;
}

/** A tick, or the numbers of errors and warnings. */
export function ProblemCounts({ diagnostics, status, isReading }: ProblemCountsProps): ReactElement {
  const severities: Diagnostic['severity'][] = ['error', 'warning'];
  const counts = severities
    .map((severity) => ({ severity, count: diagnostics.filter((each) => each.severity === severity).length }))
    .filter(({ count }) => count > 0);
  const summary = counts.map(({ severity, count }) => counted(count, severity)).join(', ') || 'Valid';
  const details = [status, ...diagnostics.slice(0, 5).map(({ message }) => message)].filter(Boolean).join('\n');
  const first = diagnostics.find(({ severity }) => severity === 'error') ?? diagnostics[0];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the Problems panel is the keyboard's way there
    <span
      className={styles.status}
      role="img"
      onClick={first && (() => reveal(first.place))}
      aria-label={isReading ? 'Reading columns' : summary}
      title={details}
    >
      {isReading && <Spinner />}
      {!isReading && counts.length === 0 && <Check size={15} className={styles.valid} />}
      {!isReading &&
        counts.map(({ severity, count }, index) => (
          <span key={severity} className={clsx(styles.count, styles[severity])}>
            {index === 0 && status === 'VS_NEEDSNEWMETADATA' ? <RefreshCw size={10} strokeWidth={3} /> : count}
          </span>
        ))}
    </span>
  );
}

export function StatusBadge({ analysis }: { readonly analysis: ComponentAnalysis }): ReactElement {
  const { diagnostics, status } = analysis;
  const isReading = useDesigner((state) => diagnostics.some((diagnostic) => isBeingRead(state, diagnostic)));
  return <ProblemCounts diagnostics={diagnostics} status={status} isReading={isReading} />;
}

interface RunPillProps {
  /** A state other than running, succeeded, restored or failed is drawn in grey. */
  readonly state: string;
  readonly title?: string;
  readonly children: ReactNode;
}

/** Sits on the top edge of a card. */
export const RunPill = ({ state, title, children }: RunPillProps): ReactElement => (
  <span className={clsx(styles.run, styles[state])} title={title}>
    {state === 'running' && <Spinner size={10} />}
    {state === 'succeeded' && <Check size={10} strokeWidth={3} />}
    {state === 'failed' && <X size={10} strokeWidth={3} />}
    {state === 'restored' && <History size={10} strokeWidth={3} />}
    {children}
  </span>
);

/** How the component is doing in the run that is shown. A transform's counts are on its paths. */
export function RunBadge({ id, isEndpoint }: { readonly id: Id; readonly isEndpoint: boolean }): ReactElement | null {
  const { state, rows } = useRuns(
    useShallow((runs) => {
      const run = shownRun(runs);
      const progress = run?.components[id];
      const wasCutShort = progress?.state === 'running' && run?.status !== 'running';
      const own = wasCutShort ? undefined : progress?.state;
      return { state: run?.error?.componentId === id ? 'failed' : own, rows: isEndpoint ? progress?.rows : undefined };
    }),
  );
  if (state === undefined || (state === 'succeeded' && rows === undefined)) return null;
  const text = state === 'failed' ? 'Failed' : rows === undefined ? 'Running' : formatCount(rows);
  return (
    <RunPill state={state} title={rows === undefined ? undefined : counted(rows, 'row')}>
      {text}
    </RunPill>
  );
}
