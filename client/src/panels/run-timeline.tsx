import { runRoutes } from '@millrace/shared/api';
import { isCallStep, type Run } from '@millrace/shared/runs';
import { type Focus, hasErrors, type Series, type Span, wholeRun } from '@millrace/shared/runs/timeline';
import { type ReactElement, type ReactNode, useState } from 'react';
import { call, usePolling } from '../state/index.ts';
import { counted } from '../ui/index.ts';
import { CalledLink, ComponentLink } from './run-links.tsx';
import { NoLog } from './run-no-log.tsx';
import { RunIcon } from './run-state.tsx';
import { RunCause } from './run-summary.tsx';
import styles from './run-timeline.module.css';
import { SeriesPager } from './run-timeline-pager.tsx';
import { Row, SpanRow } from './run-timeline-row.tsx';
import shared from './runs.module.css';

interface Props {
  readonly run: Run;
  readonly span: Span;
  readonly depth: number;
}

/** Nothing is asked while there is no focus. */
const useTimeline = (
  run: Run,
  focus: Focus | undefined,
  mayChange = true,
): ReturnType<typeof usePolling<{ span?: Span }>> =>
  usePolling(focus && JSON.stringify(focus), run.status === 'running' && mayChange, (signal) =>
    call(runRoutes.timeline, { id: run.id, focus: focus ?? wholeRun }, signal),
  );

const isUnsettled = ({ state, uncommitted }: Span): boolean => state === 'running' || uncommitted !== undefined;

const countedComponents = ({ components = {} }: Span): [string, Run['components'][string]][] =>
  Object.entries(components).filter(([, { state, rows }]) => rows !== undefined || state === 'failed');

function Components({ span, depth }: Omit<Props, 'run'>): ReactNode {
  const [file, task] = [span.at.findLast(isCallStep)?.call, String(span.at.at(-1))];
  return countedComponents(span).map(([id, { name, state, rows }]) => (
    <li key={id}>
      <Row depth={depth} rows={rows !== undefined && counted(rows, 'row')}>
        <RunIcon status={state} />
        {file ? (
          <CalledLink file={file} name={name} task={task} component={id} />
        ) : (
          <ComponentLink id={id} nameInRun={name} />
        )}
      </Row>
    </li>
  ));
}

const isWhole = (series: Series | undefined): boolean => series?.spans.length === series?.total;

/** The turns or the handlers of a span, some of them or a page at a time. */
function SeriesRows({ run, span, depth, of }: Props & { readonly of: 'turns' | 'handlers' }): ReactNode {
  const [page, setPage] = useState<Focus['page']>();
  const { value } = useTimeline(run, page && { at: span.at, serial: span.serial, page }, isUnsettled(span));
  const series = span[of];
  if (!series) return null;
  const spans = value ? (value.span?.[of]?.spans ?? []) : series.spans;
  const firstWithErrors = page ? undefined : spans.find(hasErrors);
  return (
    <>
      {!isWhole(series) && <SeriesPager of={of} series={series} page={page} depth={depth} onChange={setPage} />}
      {spans.map((each) => (
        <Branch key={each.serial} run={run} span={each} depth={depth} startsOpen={each === firstWithErrors} />
      ))}
    </>
  );
}

function Within({ run, span, depth }: Props): ReactElement {
  // A few handlers take their places among the tasks.
  const handlers = (isWhole(span.handlers) && !span.turns && span.handlers?.spans) || [];
  const spans = [...(span.within ?? []), ...handlers].sort((a, b) => a.serial - b.serial);
  return (
    <ul aria-label={depth === 0 ? 'Timeline of the run' : undefined}>
      <Components span={span} depth={depth} />
      {spans.map((each) => (
        <Branch key={each.serial} run={run} span={each} depth={depth} startsOpen={startsOpen(each, span)} />
      ))}
      <SeriesRows run={run} span={span} depth={depth} of="turns" />
      {handlers.length === 0 && <SeriesRows run={run} span={span} depth={depth} of="handlers" />}
    </ul>
  );
}

/** A data flow's components are a click away, as is all but the first handler's work. */
const startsOpen = (span: Span, { handlers }: Span): boolean =>
  span.kind === 'handler' ? span === handlers?.spans[0] : span.components === undefined || span.handlers !== undefined;

/** A span and what lies within it. That of a turn or a handler is fetched when it is opened. */
function Branch({ run, span, depth, startsOpen }: Props & { readonly startsOpen: boolean }): ReactElement {
  const { at, serial, within, turns, handlers } = span;
  // A long loop that went well would only push the other tasks out of view.
  const [choice, setChoice] = useState(isWhole(turns) || hasErrors(span) ? undefined : false);
  const hasContents = within
    ? within.length + countedComponents(span).length > 0 || Boolean(turns ?? handlers)
    : span.state !== 'restored';
  const isOpen = hasContents && (choice ?? startsOpen);
  const { value } = useTimeline(run, isOpen && !within ? { at, serial } : undefined, isUnsettled(span));
  const detailed = within ? span : value?.span;
  return (
    <li>
      <SpanRow
        run={run}
        span={span}
        depth={depth}
        isOpen={isOpen}
        onToggle={hasContents ? () => setChoice(!isOpen) : undefined}
      />
      {isOpen && detailed && <Within run={run} span={detailed} depth={depth + 1} />}
    </li>
  );
}

export function RunTimeline({ run }: { readonly run: Run }): ReactElement {
  const { value, error } = useTimeline(run, wholeRun);
  if (!value?.span) return <NoLog run={run} isMissing={value !== undefined} error={error} />;
  return (
    <div className={shared.sheet}>
      <RunCause run={run} />
      <div className={styles.timeline}>
        <Within run={run} span={value.span} depth={0} />
      </div>
    </div>
  );
}
