import { Play } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { abandonStart, lookForRuns, shownRun, showRun, useRuns } from '../state/index.ts';
import { Button, EmptyState, formatDuration, Notice } from '../ui/index.ts';
import { RunDetails } from './run-details.tsx';
import { RunIcon, statusNames } from './run-state.tsx';
import styles from './runs.module.css';

const startTime = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});

const lookMilliseconds = 1500;

export function RunsPanel(): ReactElement {
  const state = useRuns();
  const { runs, fault, refusal } = state;
  const run = shownRun(state) ?? runs[0];
  useEffect(() => {
    const timer = setInterval(() => document.hidden || lookForRuns(), lookMilliseconds);
    return () => clearInterval(timer);
  }, []);
  return (
    <>
      {fault && (
        <Notice tone="warning" className={styles.fault}>
          {fault}
        </Notice>
      )}
      {refusal && (
        <Notice
          tone="error"
          title="Nothing was resumed"
          className={styles.fault}
          actions={
            <Button size="small" onClick={abandonStart}>
              Dismiss
            </Button>
          }
        >
          {refusal}
        </Notice>
      )}
      {run ? (
        <div className={styles.runs}>
          <ul className={styles.history} aria-label="Run history">
            {runs.map(({ id, status, startedAt, milliseconds }) => (
              <li key={id}>
                <button type="button" aria-current={id === run.id} onClick={() => showRun(id)}>
                  <span role="img" aria-label={statusNames[status]}>
                    <RunIcon status={status} />
                  </span>
                  {startTime.format(new Date(startedAt))}
                  <span className={styles.figures}>{formatDuration(milliseconds)}</span>
                </button>
              </li>
            ))}
          </ul>
          <RunDetails key={run.id} run={run} isLatest={run === runs[0]} />
        </div>
      ) : (
        <EmptyState icon={Play} title="This package has not been run yet">
          Press Run. Row counts appear on the paths, and each run is kept here with its error rows.
        </EmptyState>
      )}
    </>
  );
}
