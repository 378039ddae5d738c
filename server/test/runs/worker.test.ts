import { readdirSync } from 'node:fs';
import { emptyWorkspace } from '@millrace/shared/document';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Worker } from '../../src/jobs/worker.ts';
import { folderWith } from '../ssis/files.ts';
import { LoadingFlow } from './loading-flow.ts';
import { isAlive } from './processes.ts';

test.skipIf(process.platform === 'win32')('a process that freezes after its job is still stopped', async () => {
  const { document, folder, copies } = await LoadingFlow.create();
  const temp = folderWith().path('');
  vi.stubEnv('TMPDIR', temp);
  const worker = new Worker();
  const ending = await worker.perform(
    {
      kind: 'preview',
      file: 'load.mill.json',
      componentId: copies.id,
      output: copies.outputs[0].name,
      rows: 1,
      document,
      workspace: emptyWorkspace,
      scope: { root: folder },
    },
    new AbortController().signal,
  );
  expect(ending.kind).toBe('previewed');

  const scratch = () => readdirSync(temp).filter((name) => name.startsWith('millrace-work-'));
  const processId = Number((await vi.waitUntil(() => scratch()[0], { timeout: 40_000 })).split('-')[2]);
  process.kill(processId, 'SIGSTOP');
  onTestFinished(() => void (isAlive(processId) && process.kill(processId, 'SIGKILL')));
  await worker.stop();
  expect([isAlive(processId), scratch()]).toEqual([false, []]);
});
