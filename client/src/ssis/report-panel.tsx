import { importRoutes, type ReportItem } from '@millrace/shared/api';
import { CircleCheck } from 'lucide-react';
import { lazy, type ReactElement, type ReactNode, Suspense, useEffect, useState } from 'react';
import rows from '../panels/lists.module.css';
import { call, messageOf, reveal, showPanel, useDesigner, useSaving } from '../state/index.ts';
import { Button, EmptyState, Notice, ToneIcon } from '../ui/index.ts';

const MendDialog = lazy(async () => ({ default: (await import('./mend-dialog.tsx')).MendDialog }));

type Place = ReportItem['place'];

const hasDialog = ({ connection, variable, parameter }: Place): boolean => Boolean(connection ?? variable ?? parameter);

function linkTo({ connection, variable, parameter, component, task }: Place): string {
  if (connection) return 'Edit the connection';
  if (variable) return 'Edit the variable';
  if (parameter) return 'Edit the parameter';
  if (component) return 'Show the component';
  return task ? 'Show the task' : 'Show the variables';
}

/** The server reports on the saved file, so it is asked again after each save, and whenever `isPaused` ends. */
function useReport(isPaused: boolean): { items?: readonly ReportItem[]; fault?: string } {
  const [report, setReport] = useState<ReturnType<typeof useReport>>({});
  const file = useDesigner((state) => state.file);
  const workspace = useDesigner((state) => state.environment.workspace);
  const isSaved = useSaving(({ status }) => status === 'saved');
  useEffect(() => {
    if (file === undefined || !isSaved || isPaused) return;
    const asking = new AbortController();
    call(importRoutes.report, { file }, asking.signal).then(
      setReport,
      (error) => asking.signal.aborted || setReport({ fault: messageOf(error) }),
    );
    return () => asking.abort();
  }, [file, workspace, isSaved, isPaused]);
  return report;
}

function Item({ item, follow }: { readonly item: ReportItem; follow(): void }): ReactElement {
  return (
    <li className={rows.row}>
      <span className={rows.main}>
        <ToneIcon tone={item.code === 'placeholder' ? 'error' : 'warning'} />
        <span>{item.message}</span>
      </span>
      <Button variant="link" onClick={follow}>
        {linkTo(item.place)}
      </Button>
    </li>
  );
}

export function ImportReportPanel(): ReactNode {
  const [mending, setMending] = useState<Place>();
  const { items, fault } = useReport(mending !== undefined);
  if (fault) return <Notice tone="error">{fault}</Notice>;

  function follow(place: Place): void {
    if (hasDialog(place)) setMending(place);
    else if (place.component ?? place.task) reveal({ task: place.task, component: place.component });
    else showPanel('variables');
  }

  return (
    <>
      {items?.length === 0 && (
        <EmptyState icon={CircleCheck} title="Nothing is left to do">
          Anything else that stops a run is under Problems.
        </EmptyState>
      )}
      <ul aria-label="Import report">
        {items?.map((item, index) => (
          <Item key={index} item={item} follow={() => follow(item.place)} />
        ))}
      </ul>
      <Suspense>{mending && <MendDialog place={mending} onClose={() => setMending(undefined)} />}</Suspense>
    </>
  );
}
