import { accountOf, leftOutPhrase, type Run } from '@millrace/shared/runs';
import type { CSSProperties, ReactElement, ReactNode } from 'react';
import { cancelRun, reveal, toastError, useComponentAnalysis, useDesigner } from '../state/index.ts';
import { Button, counted, DataGrid, formatCount, formatDuration, Notice } from '../ui/index.ts';
import { headlineOf, RunIcon, statusNames } from './run-state.tsx';
import styles from './runs.module.css';

/** A component that has since been deleted keeps the name that it had in the run. */
function ComponentLink({ id, nameInRun }: { readonly id: string; readonly nameInRun: string | undefined }): ReactNode {
  const name = useComponentAnalysis(id)?.component.name;
  if (name === undefined) return nameInRun;
  return (
    <Button variant="link" onClick={() => reveal({ component: id })}>
      {name}
    </Button>
  );
}

/** A task that has since been deleted, or that is another package's, is only named. */
function TaskLink({ run, id }: { readonly run: Run; readonly id: string }): ReactNode {
  const name = useDesigner(({ history }) => history.present.tasks[id]?.name);
  if (name === undefined) return run.tasks[id]?.name;
  return (
    <Button variant="link" onClick={() => reveal({ task: id })}>
      {name}
    </Button>
  );
}

function Tasks({ run }: { readonly run: Run }): ReactNode {
  return (
    <ul className={styles.tasks} aria-label="Tasks of the run">
      {Object.entries(run.tasks).map(([id, { state, depth, starts, milliseconds, message }]) => (
        <li key={id} style={{ '--depth': depth } as CSSProperties}>
          <span role="img" aria-label={statusNames[state]}>
            <RunIcon status={state} />
          </span>
          <TaskLink run={run} id={id} />
          <span className={styles.remark} title={message}>
            {message}
          </span>
          <span className={styles.figures}>
            {starts > 1 && `${counted(starts, 'time')} · `}
            {starts > 0 ? formatDuration(milliseconds) : statusNames[state]}
          </span>
        </li>
      ))}
    </ul>
  );
}

function Steps({ run }: { readonly run: Run }): ReactNode {
  const steps = Object.entries(run.components).filter(([, step]) => (step.rows ?? step.milliseconds) !== undefined);
  const unfinished = run.status === 'running' ? 'running' : 'cancelled';
  return (
    <ul className={styles.steps} aria-label="Components of the run">
      {steps.map(([id, { state, rows, milliseconds }]) => (
        <li key={id}>
          <RunIcon status={state === 'running' ? unfinished : state} />
          <ComponentLink id={id} nameInRun={run.components[id]?.name} />
          <span className={styles.figures}>
            {[rows !== undefined && counted(rows, 'row'), milliseconds !== undefined && formatDuration(milliseconds)]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </li>
      ))}
    </ul>
  );
}

function LeftOutRows({ run }: { readonly run: Run }): ReactNode {
  return run.leftOut.map((entry, index) => (
    <div key={index}>
      <h3>
        <ComponentLink id={entry.componentId} nameInRun={entry.name} /> {leftOutPhrase(entry)}
      </h3>
      {entry.samples && <pre>{entry.samples.map(({ source, text }) => `${source}: ${text}`).join('\n')}</pre>}
    </div>
  ));
}

export function RunDetails({ run }: { readonly run: Run }): ReactElement {
  const variables = Object.entries(run.variables);
  const hasTasks = Object.keys(run.tasks).length > 1 || Object.keys(run.components).length === 0;
  const account = ['failed', 'cancelled'].includes(run.status) ? accountOf(run) : '';
  const hasAccount = account !== '' && !run.error?.message.includes(account);
  const messages: (Run['warnings'][number] & { tone: 'error' | 'warning' })[] = [
    ...(run.error ? [{ ...run.error, tone: 'error' as const }] : []),
    ...(hasAccount ? [{ message: account, tone: 'warning' as const }] : []),
    ...run.warnings.map((warning) => ({ ...warning, tone: 'warning' as const })),
  ];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the keyboard
    <section className={styles.details} aria-label="Run details" tabIndex={0}>
      <div className={styles.headline}>
        <RunIcon status={run.status} />
        <h2>{headlineOf(run)}</h2>
        {run.status === 'running' && (
          <Button size="small" onClick={() => cancelRun().catch(toastError)}>
            Cancel the run
          </Button>
        )}
      </div>
      {messages.map(({ tone, message, componentId, taskId }, index) => (
        <Notice
          key={index}
          tone={tone}
          className={styles.message}
          actions={
            componentId ? (
              <ComponentLink id={componentId} nameInRun={run.components[componentId]?.name} />
            ) : (
              taskId && <TaskLink run={run} id={taskId} />
            )
          }
        >
          {message}
        </Notice>
      ))}
      {hasTasks && <Tasks run={run} />}
      <LeftOutRows run={run} />
      {run.errorRows.map(({ componentId, total, columns, rows }) => (
        <div key={componentId}>
          <h3>
            <ComponentLink id={componentId} nameInRun={run.components[componentId]?.name} /> redirected{' '}
            {counted(total, 'row')}
            {rows.length < total && `, of which these are the first ${formatCount(rows.length)}`}
          </h3>
          <div className={styles.rows}>
            <DataGrid label={`Error rows of ${run.components[componentId]?.name}`} columns={columns} rows={rows} />
          </div>
        </div>
      ))}
      <Steps run={run} />
      {variables.length > 0 && (
        <div>
          <h3>Variables</h3>
          <pre>{variables.map(([name, value]) => `${name} = ${value ?? 'NULL'}`).join('\n')}</pre>
        </div>
      )}
      {run.log.length > 0 && (
        <div>
          <h3>Log</h3>
          <pre>{run.log.map(({ message }) => message).join('\n')}</pre>
        </div>
      )}
    </section>
  );
}
