import { type RunQuestions, runRoutes } from '@millrace/shared/api';
import type { Id } from '@millrace/shared/document';
import type { Run, TaskRun } from '@millrace/shared/runs';
import { create } from 'zustand';
import { call, hasStatus, messageOf, toastError } from './api.ts';
import { loadFiles } from './files.ts';
import { revalidate } from './questions.ts';
import { useDesigner } from './store.ts';
import { showPanel } from './view.ts';

interface RunsState {
  /** The open package's, newest first. */
  readonly runs: readonly Run[];
  /** The run whose counts are on the canvas. */
  readonly shownId?: string;
  readonly isStarting: boolean;
  /** A run that waits for the user's word, on the rows that would go nowhere or on the server's questions. */
  readonly waiting?: { readonly resumes?: string; readonly on: 'lostRows' | RunQuestions };
  /** Why the run that was to be resumed was not. */
  readonly refusal?: string;
  /** Why the progress shown may be behind. */
  readonly fault?: string;
}

const noRuns: RunsState = { runs: [], isStarting: false };

export const useRuns = create(() => noRuns);

export const shownRun = ({ runs, shownId }: RunsState): Run | undefined => runs.find(({ id }) => id === shownId);

export const activeRun = ({ runs }: RunsState): Run | undefined => runs.find(({ status }) => status === 'running');

/** A container that was done earlier is not entered, so what became of its tasks is in the run that did enter it. */
export function taskInRun(
  runs: readonly Run[],
  run: Run | undefined,
  id: Id,
  containers: readonly Id[],
): TaskRun | undefined {
  const own = run?.tasks[id];
  if (own || !containers.some((container) => run?.tasks[container]?.state === 'restored')) return own;
  const resumed = runs.find((each) => each.id === run?.resumes);
  const earlier = taskInRun(runs, resumed, id, containers);
  return earlier?.state === 'succeeded' ? { ...earlier, state: 'restored' } : earlier;
}

export const showRun = (shownId: string | undefined): void => useRuns.setState({ shownId });

const pollMilliseconds = 250;
const retryMilliseconds = 2000;

let timer: number | undefined;

function pollAfter(milliseconds: number): void {
  clearTimeout(timer);
  if (activeRun(useRuns.getState())) timer = window.setTimeout(poll, milliseconds);
}

async function poll(): Promise<void> {
  const active = useRuns.getState().runs.filter(({ status }) => status === 'running');
  try {
    const fresh = await Promise.all(active.map(({ id }) => call(runRoutes.get, { id })));
    useRuns.setState(({ runs }) => ({
      runs: runs.map((run) => fresh.find(({ id }) => id === run.id) ?? run),
      fault: undefined,
    }));
    pollAfter(pollMilliseconds);
    if (fresh.every(({ status }) => status === 'running')) return;
    revalidate();
    void loadFiles();
  } catch (error) {
    if (hasStatus(error, 400, 404)) return loadRuns();
    useRuns.setState({ fault: messageOf(error) });
    pollAfter(retryMilliseconds);
  }
}

/** Counts the changes to the list that make an answer on its way out of date. */
let edition = 0;
let listedIds: string | undefined;

async function updateList(hasChanged: (file: string) => Promise<boolean>): Promise<void> {
  const [{ file }, asked] = [useDesigner.getState(), edition];
  if (file === undefined) return;
  try {
    const listed = (await hasChanged(file)) && (await call(runRoutes.list, { file }));
    if (asked !== edition) return;
    useRuns.setState({ ...listed, fault: undefined });
    if (listed) pollAfter(pollMilliseconds);
  } catch (error) {
    listedIds = undefined;
    if (asked === edition) useRuns.setState({ fault: messageOf(error) });
  }
}

/** Fetches the open package's history, and follows a run that is still going. */
export async function loadRuns(): Promise<void> {
  edition++;
  listedIds = undefined;
  useRuns.setState(noRuns, true);
  await updateList(async () => true);
  const active = activeRun(useRuns.getState());
  if (active) follow(active);
}

/** Picks up the runs that the command line or another tab has started. */
export const lookForRuns = (): Promise<void> =>
  updateList(async (file) => {
    const earlier = listedIds;
    listedIds = (await call(runRoutes.ids, { file })).ids.join();
    return listedIds !== earlier;
  });

function follow({ id }: Run): void {
  showRun(id);
  showPanel('run');
  pollAfter(pollMilliseconds);
}

/** For a run that this tab has started. */
export function addRun(run: Run): void {
  edition++;
  listedIds = undefined;
  useRuns.setState(({ runs }) => ({ runs: [run, ...runs.filter(({ id }) => id !== run.id)] }));
  follow(run);
}

export const cancelRun = (id: string): Promise<unknown> => call(runRoutes.cancel, { id }).catch(toastError);
