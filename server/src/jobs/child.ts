/** The process that runs and previews happen in. It does one job at a time, and ends when its parent lets go. */

import { isForRestart, type Run } from '@millrace/shared/runs';
import { Workbenches } from '../resources/workbenches.ts';
import { messageOf } from '../user-error.ts';
import { dieSoonAfterParent } from './orphan-watch.ts';
import { performRun } from './perform-run.ts';
import { previewPackage } from './preview-package.ts';
import {
  type Ending,
  type FromChild,
  type Job,
  progressInterval,
  type RunJob,
  savingPatience,
  type ToChild,
} from './protocol.ts';

const workbenches = new Workbenches();
let cancellation = new AbortController();
let working: Promise<void> = Promise.resolve();

/** Resolves once the message has left. A parent that has gone away is noticed on `disconnect`. */
const report = (message: FromChild): Promise<void> =>
  new Promise((resolve) => process.send?.(message, undefined, undefined, () => resolve()));

function runReporting(job: RunJob, signal: AbortSignal): Promise<Run> {
  const heartbeat = setInterval(report, progressInterval, { kind: 'alive' });
  let sent = Promise.resolve();
  return performRun(
    job,
    { workbenches, signal },
    {
      hear(event) {
        if (!isForRestart(event)) sent = report({ kind: 'event', event });
      },
      flush: () => sent,
      forget: (secret) => void report({ kind: 'secret', secret }),
    },
  ).finally(() => clearInterval(heartbeat));
}

async function perform(job: Job, signal: AbortSignal): Promise<Ending> {
  try {
    if (job.kind === 'run') return { kind: 'ran', run: await runReporting(job, signal) };
    return { kind: 'previewed', preview: await previewPackage(job, workbenches, signal) };
  } catch (error) {
    return { kind: 'failed', message: messageOf(error) };
  }
}

async function end(): Promise<void> {
  cancellation.abort();
  await working;
  await workbenches.close().finally(() => process.exit());
}

process.on('message', (message: ToChild) => {
  if (message.kind === 'cancel') return cancellation.abort();
  cancellation = new AbortController();
  working = perform(message, cancellation.signal).then((ending) => {
    void report(ending);
    if (message.kind === 'preview') workbenches.openAhead();
  });
});
process.on('disconnect', end);
// A terminal or a service manager signals the parent too, and the parent decides.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => cancellation.abort());

if (process.connected) workbenches.openAhead();
dieSoonAfterParent(savingPatience);
