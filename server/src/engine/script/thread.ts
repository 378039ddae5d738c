import type { MessagePort } from 'node:worker_threads';
import type { QuickJSHandle } from 'quickjs-emscripten';
import type { Report, Step, Stop, ThreadData } from './protocol.ts';

/** Node has it, but only the browser's type library declares it. */
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer; grow(pages: number): number };
};

/**
 * The whole of the thread that holds a script's QuickJS. It is started from its source text, so it imports nothing
 * but types. Nothing that outlives a step is disposed of, since it all goes with the thread.
 */
export async function serveScript(load: (path: string) => unknown, port: MessagePort, data: ThreadData): Promise<void> {
  const [pageBytes, firstBytes, mostUnread] = [2 ** 16, 2 ** 24, 8];
  const { deadline, unread, memoryLimitBytes } = data;
  let overrun: 'time' | 'memory' | undefined;

  // QuickJS's own memory limit is an exception that a script can catch, so the memory itself is watched. It may grow
  // a little further, which leaves room to find out the script's line.
  const wasmMemory = new WebAssembly.Memory({
    initial: firstBytes / pageBytes,
    maximum: Math.ceil((1.25 * memoryLimitBytes + firstBytes) / pageBytes),
  });
  const grow = wasmMemory.grow.bind(wasmMemory);
  wasmMemory.grow = (pages) => {
    if (wasmMemory.buffer.byteLength + pages * pageBytes > 1.2 * memoryLimitBytes) overrun ??= 'memory';
    return grow(pages);
  };

  const { path, wasmModule } = data.quickjs;
  const { newQuickJSWASMModule, newVariant, RELEASE_SYNC } = load(path) as typeof import('quickjs-emscripten');
  const vm = (await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory, wasmModule }))).newContext();
  // So is its stack limit. This one is set high enough for the thread's own stack to run out first.
  vm.runtime.setMaxStackSize(4 * 2 ** 20);
  vm.runtime.setInterruptHandler(() => {
    if (Date.now() > (deadline[0] as number)) overrun ??= 'time';
    return overrun !== undefined;
  });

  const startClock = (): void => void deadline.fill(Date.now() + data.timeLimitMs);

  /** Waits, with the clock stopped, while the engine is behind. */
  function send(report: Report): void {
    // Text that was copied out after the memory ran out may be incomplete.
    if (overrun && report.kind !== 'stopped') return;
    Atomics.add(unread, 0, 1);
    port.postMessage(report);
    const timeLeft = (deadline[0] as number) - Date.now();
    deadline.fill(Infinity);
    while (Atomics.load(unread, 0) > mostUnread) Atomics.wait(unread, 0, mostUnread + 1);
    deadline.fill(Date.now() + timeLeft);
  }

  const outside = vm.newObject();
  const expose = (name: string, fn: (first: QuickJSHandle, second: QuickJSHandle) => void): void =>
    vm.setProp(outside, name, vm.newFunction(name, fn));
  expose('progress', startClock);
  expose('added', (output, rows) => send({ kind: 'added', output: vm.getNumber(output), rows: vm.getString(rows) }));
  expose('written', (cells) => send({ kind: 'written', cells: vm.getString(cells) }));
  expose('log', (severity, text) =>
    send({ kind: 'log', severity: vm.dump(severity), text: JSON.parse(vm.getString(text)) }),
  );

  let runtime: QuickJSHandle | undefined;

  function take(step: Step, json: string): string {
    runtime ??= vm
      .callFunction(
        vm.evalCode(data.runtime, 'runtime', { type: 'global' }).unwrap(),
        vm.undefined,
        outside,
        vm.evalCode(data.script, data.scriptName, { type: 'global' }).unwrap(),
      )
      .unwrap();
    const steps = runtime;
    const reply = vm.newString(json).consume((argument) => vm.callMethod(steps, step, [argument]).unwrap());
    return reply.consume(vm.getString.bind(vm));
  }

  function stopOf(error: unknown): Stop {
    const thrown: unknown = (error as Error).cause;
    const { name, message, stack } = Object(thrown) as Partial<Error>;
    const internal = name === 'InternalError' ? message : undefined;
    const isTooDeep = error instanceof RangeError || internal === 'stack overflow';
    const isTooLarge = internal === 'out of memory' || internal === 'string too long';
    const cause = overrun ?? (isTooDeep ? 'recursion' : isTooLarge ? 'memory' : 'exception');
    const said = stack === undefined ? (error as Error).message : `${name}: ${message}`;
    overrun = undefined;
    try {
      const row = runtime && vm.dump(vm.callMethod(runtime, 'row').unwrap());
      // When the thread's stack ran out, QuickJS was left with the script's calls still on its own.
      const trace = error instanceof RangeError ? vm.dump(vm.evalCode('new Error().stack').unwrap()) : stack;
      return { cause, message: said, stack: trace, row };
    } catch {
      return { cause, message: said, stack };
    }
  }

  function reportOn(step: Step, json: string): Report {
    try {
      const reply = take(step, json);
      if (overrun) return { kind: 'stopped', stop: { cause: overrun } };
      return vm.runtime.hasPendingJob() ? { kind: 'stopped', stop: { cause: 'async' } } : { kind: 'done', reply };
    } catch (error) {
      return { kind: 'stopped', stop: stopOf(error) };
    }
  }

  port.on('message', ([step, json]: [Step, string]) => {
    startClock();
    const report = reportOn(step, json);
    deadline.fill(Infinity);
    send(report);
    if (report.kind === 'stopped') port.removeAllListeners('message');
  });
}
