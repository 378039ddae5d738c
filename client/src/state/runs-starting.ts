import { type RunAnswers, runRoutes } from '@millrace/shared/api';
import { lacksValue } from '@millrace/shared/document';
import { toast } from '../ui/toast.tsx';
import { call, messageOf, toastError } from './api.ts';
import { outputsLosingRows } from './lost-rows.ts';
import { revalidate } from './questions.ts';
import { activeRun, addRun, useRuns } from './runs.ts';
import { useDesigner } from './store.ts';
import { showPanel } from './view.ts';

/** A wish to run the open package, with what the user has said about it so far. */
interface Intent {
  readonly resumes?: string;
  readonly dropsRows?: boolean;
  readonly answers?: RunAnswers;
}

export const startRun = (): Promise<void> => start({});

export const resumeRun = (id: string): Promise<void> => start({ resumes: id });

export const runDroppingRows = (): Promise<void> =>
  start({ resumes: useRuns.getState().waiting?.resumes, dropsRows: true });

export const runWith = (answers: RunAnswers): Promise<void> =>
  start({ resumes: useRuns.getState().waiting?.resumes, dropsRows: true, answers });

export const abandonStart = (): void => useRuns.setState({ waiting: undefined, refusal: undefined });

async function start(intent: Intent): Promise<void> {
  const { file, analysis } = useDesigner.getState();
  const { resumes, dropsRows } = intent;
  if (file === undefined || useRuns.getState().isStarting) return;
  abandonStart();
  if (activeRun(useRuns.getState())) return toast('The package is already running. Wait for that run, or cancel it.');
  // However this ends, the last run's outcome must not pass for its own.
  useRuns.setState({ shownId: undefined });
  if (analysis.diagnostics.some(({ severity }) => severity === 'error')) {
    showPanel('problems');
    revalidate();
    return toast('The package cannot run until its errors are mended.', { kind: 'error' });
  }
  if (!dropsRows && outputsLosingRows(analysis).length > 0)
    return useRuns.setState({ waiting: { resumes, on: 'lostRows' } });
  useRuns.setState({ isStarting: true });
  try {
    await send(file, intent);
  } catch (error) {
    if (resumes === undefined || file !== useDesigner.getState().file) toastError(error);
    else useRuns.setState({ refusal: messageOf(error) });
  } finally {
    useRuns.setState({ isStarting: false });
  }
}

/** Starts the run, unless the server has questions first. */
async function send(file: string, { resumes, answers }: Intent): Promise<void> {
  const { history, environment } = useDesigner.getState();
  const intended = { file, document: history.present, resumes };
  const isStillOpen = (): boolean => file === useDesigner.getState().file;
  const parameters = [history.present, environment.workspace].flatMap((owner) => Object.values(owner.parameters));
  if (!answers && (resumes !== undefined || parameters.some(lacksValue))) {
    const questions = await call(runRoutes.questions, intended);
    if (!isStillOpen()) return;
    if (questions.parameters.length + questions.doubts.length > 0)
      return useRuns.setState({ waiting: { resumes, on: questions } });
  }
  const run = await call(runRoutes.start, { ...intended, ...answers });
  if (isStillOpen()) addRun(run);
}
