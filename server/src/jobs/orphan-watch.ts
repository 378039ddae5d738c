import { Worker } from 'node:worker_threads';

/** The program of the thread that watches. */
const watching = `
  const { parent, patience } = require('node:worker_threads').workerData;
  const asking = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(asking);
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), patience);
  }, 1000);`;

/**
 * Kills this process if it outlives its parent by so many milliseconds. A SQLite statement that never ends keeps the
 * main thread from noticing, and the process would then hold its locks for ever.
 */
export function dieSoonAfterParent(patience: number): void {
  new Worker(watching, { eval: true, execArgv: [], workerData: { parent: process.ppid, patience } }).unref();
}
