import { accountOfStopped, RecordFold, type Run, type RunEvent } from '@millrace/shared/runs';
import { redactedRecord } from '../events/redaction.ts';
import { Secrets } from '../events/secrets.ts';
import { History } from './history.ts';
import { progressInterval, type RunJob } from './protocol.ts';
import type { Worker } from './worker.ts';

export interface Watcher {
  /** Gets the record so far, at intervals. */
  onProgress?(run: Run): void;
  onEvent?(event: RunEvent): void;
  /** Events that came earlier may hold it. */
  onSecret?(secret: string): void;
}

/** Sees a run through in a child process, which it then ends. If the child dies, it closes the record in its stead. */
export async function supervise(worker: Worker, job: RunJob, signal: AbortSignal, watcher: Watcher = {}): Promise<Run> {
  const [heard, secrets] = [new RecordFold(job.run), new Secrets(watcher.onSecret)];
  // The clock runs here, since the child may be too busy to report.
  const ticking = setInterval(() => {
    const milliseconds = Date.now() - Date.parse(job.run.startedAt);
    // The run is over only when its process has let go of all that it holds.
    watcher.onProgress?.({ ...redactedRecord(heard.record, secrets), status: 'running', milliseconds });
  }, progressInterval);
  const ending = await worker
    .perform(job, signal, (progress) => {
      if (progress.kind === 'secret') secrets.add(progress.secret);
      if (progress.kind !== 'event') return;
      heard.add(progress.event);
      watcher.onEvent?.(progress.event);
    })
    .finally(() => clearInterval(ticking));
  await worker.stop();
  if (ending.kind === 'ran') return ending.run;

  const history = new History(job.scope.root);
  // The log can be ahead of what was heard.
  const fold = (await history.fold(job.run.id).catch(() => undefined)) ?? heard;
  const cause = 'message' in ending ? ending.message : '';
  const message = ending.kind === 'died' ? `${cause} ${accountOfStopped(fold.record)}` : cause;
  const end = signal.aborted ? ({ state: 'cancelled' } as const) : ({ state: 'failed', error: { message } } as const);
  if (fold.record.status === 'running') fold.add({ kind: 'ended', at: [], time: Date.now(), ...end });
  const run = redactedRecord(fold.record, secrets);
  // A record with no log would stand between a restart and the run before.
  return fold === heard ? run : history.keep(run);
}
