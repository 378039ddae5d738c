import { RecordFold, type Resumption, type Run } from '@millrace/shared/runs';
import { configureRequest } from '../configurations/index.ts';
import type { FileLock } from '../disk/file-lock.ts';
import { EventLog, type Listener } from '../events/log.ts';
import { redactedRecord } from '../events/redaction.ts';
import { settleDoubts } from '../runs/restart/doubts.ts';
import { executionOf, runPackage, type Surroundings } from '../runs/run-package.ts';
import { UserError } from '../user-error.ts';
import { calledCheckpoints } from './called-checkpoints.ts';
import { CheckpointFile } from './checkpoint-file.ts';
import { History } from './history.ts';
import { LogFile } from './log-file.ts';
import { overridesOf, requireOverrides } from './overrides.ts';
import type { RunJob } from './protocol.ts';
import { lastCheckpoint, markedCheckpoint } from './resumption.ts';

async function runLogged(
  job: RunJob,
  surroundings: Surroundings,
  listener?: Listener,
  resumes?: Resumption,
): Promise<Run> {
  const { run, warnings = [] } = job;
  const [history, log, fold] = [new History(job.scope.root), new EventLog(), new RecordFold(run)];
  const file = new LogFile(history.logPathOf(run.id), log.secrets);
  let lock: FileLock | undefined;
  try {
    lock = history.lock(run.id);
  } catch (error) {
    file.fault = error;
  }
  log.listen(file);
  log.listen({ hear: (event) => fold.add(event) });
  if (listener) log.listen(listener);
  try {
    log.add([], { kind: 'began', run, overrides: overridesOf(job), resumes });
    for (const message of warnings) log.add([], { kind: 'message', severity: 'warning', message });
    const checkpointing = calledCheckpoints(history, run.id, resumes?.id);
    await runPackage(job, surroundings, log, { checkpoint: resumes?.checkpoint, checkpointing });
    return await history.keep(redactedRecord(fold.record, log.secrets), file.fault);
  } finally {
    file.close();
    lock?.release();
  }
}

/**
 * Runs a package, or what its last run left to do, and keeps the log and the record in the workspace's history. It throws
 * only where no run could begin, which leaves the history as it was.
 */
export async function performRun(given: RunJob, surroundings: Surroundings, listener?: Listener): Promise<Run> {
  const job = await configureRequest(given, { ...surroundings, execution: executionOf(given.run) });
  const history = new History(job.scope.root);
  const checkpointFile = job.refusal ? undefined : CheckpointFile.of(job);
  const { id, file } = job.run;
  const { resume } = job;
  const isResuming = Boolean(resume ?? (await checkpointFile?.toResume()));
  const lock = isResuming ? history.lockResuming(file) : undefined;
  if (isResuming && !lock) throw new UserError(`${file} is already being resumed. Wait for that run, or cancel it.`);
  try {
    const last = resume
      ? await lastCheckpoint(history, file, surroundings.signal, resume.skip)
      : checkpointFile && (await markedCheckpoint(history, file, surroundings.signal, checkpointFile));
    if (resume) requireOverrides(last?.overrides ?? [], overridesOf(job));
    const resumes = last && {
      id: last.id,
      overrides: last.overrides,
      checkpoint: settleDoubts(last.checkpoint, resume ?? {}),
    };
    await checkpointFile?.begin({ id, at: [] });
    const run = await runLogged(job, surroundings, listener, resumes);
    if (run.status === 'succeeded') await checkpointFile?.succeeded();
    return run;
  } finally {
    lock?.release();
  }
}
