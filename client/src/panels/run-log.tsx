import { runRoutes } from '@millrace/shared/api';
import type { Run } from '@millrace/shared/runs';
import type { Stretch } from '@millrace/shared/runs/timeline';
import clsx from 'clsx';
import { ChevronDown, ChevronsDown, ChevronsUp, ChevronUp } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { call, usePolling } from '../state/index.ts';
import { Checkbox, IconButton, ToneIcon } from '../ui/index.ts';
import styles from './run-log.module.css';
import { NoLog } from './run-no-log.tsx';
import { RunCause } from './run-summary.tsx';

const clock = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
  hourCycle: 'h23',
});

/** A page at a time. The last one follows a run that is going on. */
export function RunLog({ run }: { readonly run: Run }): ReactElement {
  const [stretch, setStretch] = useState<Stretch>({});
  const { value, error } = usePolling(JSON.stringify(stretch), run.status === 'running', async (signal) => ({
    ...(await call(runRoutes.log, { id: run.id, stretch }, signal)),
    shown: stretch,
  }));
  if (!value?.page) return <NoLog run={run} isMissing={value !== undefined} error={error} />;
  const { lines, hasEarlier, hasLater } = value.page;
  const { onlyProblems = false } = stretch;
  const moves = [
    { label: 'The start', icon: ChevronsUp, isOpen: hasEarlier, to: { from: 0 } },
    { label: 'Earlier lines', icon: ChevronUp, isOpen: hasEarlier, to: { before: lines[0]?.serial } },
    { label: 'Later lines', icon: ChevronDown, isOpen: hasLater, to: { from: (lines.at(-1)?.serial ?? -1) + 1 } },
    { label: 'The end', icon: ChevronsDown, isOpen: (stretch.from ?? stretch.before) !== undefined, to: {} },
  ];
  return (
    <div className={styles.log}>
      <div
        key={JSON.stringify(value.shown)}
        className={clsx(styles.scroller, value.shown.from === undefined && styles.fromBottom)}
        role="log"
        aria-label="Log of the run"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the keyboard
        tabIndex={0}
      >
        <div className={styles.page}>
          <ol>
            {lines.map(({ serial, time, where, severity, text }) => (
              <li key={serial} className={styles[severity]}>
                <time>{clock.format(time)}</time>
                {(severity === 'error' || severity === 'warning') && <ToneIcon tone={severity} />}
                <span>
                  {where.length > 0 && <span className={styles.where}>{where.join(' › ')}: </span>}
                  {text}
                </span>
              </li>
            ))}
          </ol>
          {lines.length === 0 && <p className={styles.progress}>There are no such lines.</p>}
          {!hasLater && <RunCause run={run} />}
        </div>
      </div>
      <div className={styles.tools}>
        <Checkbox
          label="Problems only"
          checked={onlyProblems}
          onChange={(isOn) => setStretch({ onlyProblems: isOn })}
        />
        <div>
          {moves.map(({ label, icon, isOpen, to }) => (
            <IconButton
              key={label}
              size="small"
              label={label}
              icon={icon}
              disabled={!isOpen}
              onClick={() => setStretch({ ...to, onlyProblems })}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
