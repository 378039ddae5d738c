import { runRoutes } from '@millrace/shared/api';
import type { Run } from '@millrace/shared/runs';
import { create } from 'zustand';
import { toast } from '../ui/toast.tsx';
import { call, hasStatus, messageOf, toastError } from './api.ts';
import { loadFiles } from './files.ts';
import { outputsLosingRows } from './lost-rows.ts';
import { revalidate } from './questions.ts';
import { useDesigner } from './store.ts';
import { showPanel } from './view.ts';

interface RunsState {
  /** The open package's, newest first. */
  readonly runs: readonly Run[];
  /** The run whose counts are on the canvas. */
  readonly shownId?: string;
  readonly isStarting: boolean;
  /** A run waits for the user's word on the rows that would go nowhere. */
  readonly isAskingAboutRows?: boolean;
  /** Why the progress shown may be behind. */
  readonly fault?: string;
}

export const useRuns = create<RunsState>(() => ({ runs: [], isStarting: false }));

export const shownRun = ({ runs, shownId }: RunsState): Run | undefined => runs.find(({ id }) => id === shownId);

export const activeRun = ({ runs }: RunsState): Run | undefined => runs.find(({ status }) => status === 'running');

export const showRun = (shownId: string | undefined): void => useRuns.setState({ shownId });

const pollMilliseconds = 250;
const retryMilliseconds = 2000;

let timer: number | undefined;

function pollAfter(milliseconds: number): void {
  clearTimeout(timer);
  if (activeRun(useRuns.getState())) timer = window.setTimeout(poll, milliseconds);
}

async function poll(): Promise<void> {
  const id = activeRun(useRuns.getState())?.id;
  if (id === undefined) return;
  try {
    const run = await call(runRoutes.get, { id });
    useRuns.setState(({ runs }) => ({ runs: runs.map((each) => (each.id === id ? run : each)), fault: undefined }));
    pollAfter(pollMilliseconds);
    if (run.status === 'running') return;
    revalidate();
    void loadFiles();
  } catch (error) {
    if (hasStatus(error, 400, 404)) return loadRuns();
    useRuns.setState({ fault: messageOf(error) });
    pollAfter(retryMilliseconds);
  }
}

/** Fetches the open package's history, and follows a run that is still going. */
export async function loadRuns(): Promise<void> {
  const { file } = useDesigner.getState();
  useRuns.setState({ runs: [], shownId: undefined, fault: undefined, isAskingAboutRows: false });
  if (file === undefined) return;
  try {
    const { runs } = await call(runRoutes.list, { file });
    if (file !== useDesigner.getState().file) return;
    useRuns.setState({ runs });
    const active = activeRun(useRuns.getState());
    if (active) follow(active);
  } catch (error) {
    useRuns.setState({ fault: messageOf(error) });
  }
}

function follow({ id }: Run): void {
  showRun(id);
  showPanel('run');
  pollAfter(pollMilliseconds);
}

export const startRun = (): Promise<void> => start({ asksAboutRows: true });

export const runDroppingRows = (): Promise<void> => start({ asksAboutRows: false });

async function start({ asksAboutRows }: { readonly asksAboutRows: boolean }): Promise<void> {
  const { file, history, analysis } = useDesigner.getState();
  if (file === undefined || useRuns.getState().isStarting || activeRun(useRuns.getState())) return;
  if (analysis.diagnostics.some(({ severity }) => severity === 'error')) {
    showPanel('problems');
    revalidate();
    return toast('The package cannot run until its errors are mended.', { kind: 'error' });
  }
  if (asksAboutRows && outputsLosingRows(analysis).length > 0) return useRuns.setState({ isAskingAboutRows: true });
  useRuns.setState({ isStarting: true, shownId: undefined });
  try {
    const run = await call(runRoutes.start, { file, document: history.present });
    if (file !== useDesigner.getState().file) return;
    useRuns.setState(({ runs }) => ({ runs: [run, ...runs.filter(({ id }) => id !== run.id)] }));
    follow(run);
  } catch (error) {
    toastError(error);
  } finally {
    useRuns.setState({ isStarting: false });
  }
}

export async function cancelRun(): Promise<void> {
  const run = activeRun(useRuns.getState());
  if (run) await call(runRoutes.cancel, { id: run.id });
}
