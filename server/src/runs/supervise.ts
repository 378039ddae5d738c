import type { Run } from '@millrace/shared/api';
import { messageOf } from '../user-error.ts';
import { History } from './history.ts';
import { progressInterval, type RunJob } from './jobs.ts';
import { elapsed, endRun } from './records.ts';
import type { Worker } from './worker.ts';

/** Sees a run through in a child process, which it then ends, and keeps the run in the workspace's history. */
export async function supervise(
  worker: Worker,
  job: RunJob,
  signal: AbortSignal,
  onProgress: (run: Run) => void,
): Promise<Run> {
  const history = new History(job.scope.root);
  let latest = job.run;
  // The clock runs here, since the child may be too busy to report.
  const ticking = setInterval(() => onProgress({ ...latest, milliseconds: elapsed(latest) }), progressInterval);
  const [ending] = await Promise.all([
    worker.perform(job, signal, ({ run }) => {
      latest = run;
    }),
    // A history that cannot be written is reported once, below.
    history.save(job.run).catch(() => {}),
  ]);
  clearInterval(ticking);
  await worker.stop();

  let run = signal.aborted ? endRun(latest, 'cancelled') : latest;
  if (ending.kind === 'ran') run = ending.run;
  else if (ending.kind === 'failed' && !signal.aborted) run = endRun(latest, 'failed', { message: ending.message });
  await history.save(run).catch((error: unknown) => {
    run.warnings.push({ message: `The run could not be kept in the history: ${messageOf(error)}` });
  });
  return run;
}
