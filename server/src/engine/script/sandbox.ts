import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { compileScript } from '@millrace/shared/components/script';
import { UserError } from '../../user-error.ts';
import { failureOf, scriptName } from './failure.ts';
import { moduleCode, runtimeCode, sourceOf } from './guest/index.ts';
import type { Program, Report, Setup, Step, ThreadData } from './protocol.ts';
import { serveScript } from './thread.ts';

/** How long past its time limit a script may stay within built-in functions, where QuickJS cannot interrupt it. */
const graceMs = 1000;

/** What a script says while it takes a step. */
export type Remark = Extract<Report, { kind: 'added' | 'written' | 'log' }>;

function compiled(source: string): string {
  const result = compileScript(source);
  if ('code' in result) return result.code;
  throw new UserError(result.fault.message);
}

/** Node has it, but only the browser's type library declares it. */
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

let quickjs: ThreadData['quickjs'] | undefined;

/** Compiling QuickJS takes far longer than most scripts do, so all threads share the code. Each has its own memory. */
function loadQuickjs(): ThreadData['quickjs'] {
  const path = createRequire(import.meta.url).resolve('quickjs-emscripten');
  const wasm = createRequire(path).resolve('@jitl/quickjs-wasmfile-release-sync/wasm');
  return { path, wasmModule: new WebAssembly.Module(readFileSync(wasm)) };
}

/**
 * A script in a QuickJS of its own, on a thread of its own. So it works while the engine reads and stores rows, can
 * be held back in the middle of a call, and can be ended whatever it is doing.
 */
export class Sandbox {
  readonly #script: Program;
  readonly #thread: Worker;
  readonly #reports: AsyncIterator<Report[]>;
  readonly #unread = new Int32Array(new SharedArrayBuffer(4));
  readonly #watchdog: NodeJS.Timeout;

  constructor(script: Program, setup: Setup, signal: AbortSignal) {
    signal.throwIfAborted();
    quickjs ??= loadQuickjs();
    const deadline = new Float64Array(new SharedArrayBuffer(8)).fill(Infinity);
    const workerData: ThreadData = {
      quickjs,
      runtime: runtimeCode(setup),
      script: moduleCode(compiled(script.source), setup.lifecycle),
      scriptName,
      timeLimitMs: script.timeLimit * 1000,
      memoryLimitBytes: script.memoryLimit * 2 ** 20,
      deadline,
      unread: this.#unread,
    };
    const main = `const { parentPort, workerData } = require('node:worker_threads');
      ${sourceOf(serveScript)}(require, parentPort, workerData);`;
    this.#script = script;
    this.#thread = new Worker(main, {
      eval: true,
      workerData,
      env: {},
      execArgv: [],
      resourceLimits: { stackSizeMb: 2 },
    });
    this.#reports = on(this.#thread, 'message', { signal });
    this.#watchdog = setInterval(() => {
      if (Date.now() > (deadline[0] as number) + graceMs)
        this.#thread.emit('message', { kind: 'stopped', stop: { cause: 'time' } } satisfies Report);
    }, graceMs / 4);
  }

  /** Steps queue up, and `reply` gives their replies in the same order. */
  request(step: Step, json = ''): void {
    this.#thread.postMessage([step, json]);
  }

  /** Waits for the end of the oldest step. The script is held back while `hear` is behind. */
  async reply<Reply>(hear: (remark: Remark) => Promise<void>): Promise<Reply> {
    for (;;) {
      const [report]: [Report] = (await this.#reports.next()).value;
      Atomics.sub(this.#unread, 0, 1);
      Atomics.notify(this.#unread, 0);
      if (report.kind === 'stopped') throw failureOf(report.stop, this.#script);
      if (report.kind === 'done') return JSON.parse(report.reply);
      await hear(report);
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#watchdog);
    await this.#thread.terminate();
    await this.#reports.return?.();
  }
}
