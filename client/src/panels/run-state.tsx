import type { Run, TaskRun } from '@millrace/shared/runs';
import { Ban, CircleCheck, CircleMinus, CircleX, History, SkipForward, X } from 'lucide-react';
import type { MouseEvent, ReactElement } from 'react';
import { shownRun, showPanel, showRun, useRuns } from '../state/index.ts';
import { counted, formatDuration, IconButton, Spinner } from '../ui/index.ts';
import styles from './runs.module.css';

const icons = {
  running: Spinner,
  succeeded: CircleCheck,
  failed: CircleX,
  cancelled: Ban,
  skipped: SkipForward,
  disabled: CircleMinus,
  restored: History,
};

export const statusNames: Record<TaskRun['state'], string> = {
  running: 'Running',
  succeeded: 'Succeeded',
  failed: 'Failed',
  cancelled: 'Cancelled',
  skipped: 'Skipped',
  restored: 'Done earlier',
  disabled: 'Disabled',
};

export function RunIcon({ status }: { readonly status: TaskRun['state'] }): ReactElement {
  const Icon = icons[status];
  return (
    <span className={styles[status]}>
      <Icon size={15} />
    </span>
  );
}

/** `Succeeded in 1.2 s`, or what a run is doing now. */
export function headlineOf({ status, milliseconds, activity }: Run): string {
  const duration = formatDuration(milliseconds);
  if (status !== 'running') return `${statusNames[status]} ${status === 'succeeded' ? 'in' : 'after'} ${duration}`;
  const { text = statusNames.running, rows, percent } = activity ?? {};
  const parts = [text, rows !== undefined && counted(rows, 'row'), percent !== undefined && `${Math.round(percent)}%`];
  return [...parts, duration].filter(Boolean).join(' · ');
}

/** For Run, Resume and Cancel, which take each other's place, so that the second half of a double click would undo the first. */
export const onFirstClick =
  (action: () => unknown) =>
  ({ detail }: MouseEvent): unknown =>
    detail <= 1 && action();

/** Says which run the counts on the canvas come from. */
export function RunChip(): ReactElement | null {
  const run = useRuns(shownRun);
  if (!run) return null;
  return (
    <div className={styles.chip}>
      <RunIcon status={run.status} />
      <button type="button" onClick={() => showPanel('run')}>
        <span role="status" aria-label="Run state" aria-busy={run.status === 'running'}>
          {headlineOf(run)}
        </span>
      </button>
      <IconButton size="small" icon={X} label="Hide the row counts" onClick={() => showRun(undefined)} />
    </div>
  );
}
