import type { Run } from '@millrace/shared/runs';
import { StepForward } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { activeRun, cancelRun, resumeRun, useRuns } from '../state/index.ts';
import { Button, Tabs } from '../ui/index.ts';
import { RunLog } from './run-log.tsx';
import { headlineOf, onFirstClick, RunIcon } from './run-state.tsx';
import { RunSummary } from './run-summary.tsx';
import { RunTimeline } from './run-timeline.tsx';
import styles from './runs.module.css';

const views = { Summary: RunSummary, Timeline: RunTimeline, Log: RunLog };
type View = keyof typeof views;

const tabs = (Object.keys(views) as View[]).map((value) => ({ value, label: value }));

/** It stays from one run, and one package, to the next. */
const useChoice = create<{ view: View }>(() => ({ view: 'Summary' }));

interface RunDetailsProps {
  readonly run: Run;
  readonly isLatest: boolean;
}

function Headline({ run, isLatest }: RunDetailsProps): ReactElement {
  const isStarting = useRuns((state) => state.isStarting);
  const isIdle = useRuns((state) => activeRun(state) === undefined);
  return (
    <div className={styles.headline}>
      <RunIcon status={run.status} />
      <h2>{headlineOf(run)}</h2>
      {run.resumes && <span className={styles.figures}>Resumed</span>}
      {run.status === 'running' && (
        <Button size="small" onClick={onFirstClick(() => cancelRun(run.id))}>
          Cancel the run
        </Button>
      )}
      {isLatest && isIdle && run.status !== 'succeeded' && (
        <Button
          size="small"
          icon={StepForward}
          busy={isStarting}
          title="Run what is left, without the tasks that finished"
          onClick={onFirstClick(() => resumeRun(run.id))}
        >
          Resume
        </Button>
      )}
    </div>
  );
}

export function RunDetails({ run, isLatest }: RunDetailsProps): ReactElement {
  const { view } = useChoice();
  const Content = views[view];
  return (
    <section className={styles.details} aria-label="Run details">
      <Tabs
        label="Views of the run"
        value={view}
        tabs={tabs}
        actions={<Headline run={run} isLatest={isLatest} />}
        onChange={(chosen) => useChoice.setState({ view: chosen })}
      >
        <Content run={run} />
      </Tabs>
    </section>
  );
}
