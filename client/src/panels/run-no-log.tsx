import type { Run } from '@millrace/shared/runs';
import type { ReactElement } from 'react';
import { EmptyState, Spinner } from '../ui/index.ts';
import { RunCause } from './run-summary.tsx';
import styles from './runs.module.css';

interface NoLogProps {
  readonly run: Run;
  /** The server has said that there is none. */
  readonly isMissing: boolean;
  readonly error?: string;
}

/** Stands in for a view of a run's log until there is something to show. */
export const NoLog = ({ run, isMissing, error }: NoLogProps): ReactElement => (
  <div className={styles.sheet}>
    <RunCause run={run} />
    {isMissing && run.status !== 'running' ? (
      <EmptyState title="This run has no log">Summary shows all that is kept of it.</EmptyState>
    ) : (
      <EmptyState title={error ?? 'Reading the log…'}>{!error && <Spinner />}</EmptyState>
    )}
  </div>
);
