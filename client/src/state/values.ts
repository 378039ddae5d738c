import { runRoutes } from '@millrace/shared/api';
import { call } from './api.ts';
import { awaitColumns, hasNoColumns } from './discovery.ts';
import { updateModel, useDesigner } from './store.ts';

const debounceMilliseconds = 150;

let timer: number | undefined;
/** The keys of the formulas last asked about, so that one which gets no answer is not asked about for ever. */
let asked: string | undefined;

async function evaluate(): Promise<void> {
  const { file, history, analysis } = useDesigner.getState();
  const pending = analysis.formulas.flatMap(({ key, answer }) => (answer ? [] : [key]));
  const keys = JSON.stringify([file, pending]);
  if (file === undefined || keys === asked) return;
  asked = keys;
  if (pending.length === 0) return;
  // While the server is away the formulas stay pending, and saving tells the user.
  const reply = await call(runRoutes.evaluate, { file, document: history.present }).catch(() => undefined);
  if (!reply) asked = undefined;
  if (!reply || file !== useDesigner.getState().file) return;
  const { environment } = useDesigner.getState();
  const values = new Map([...environment.values, ...Object.entries(reply.values)]);
  updateModel({ environment: { ...environment, values } });
  awaitColumns(hasNoColumns);
}

/** Has the engine work out property expressions and computed variables. It connects to nothing, so also offline. */
export function startEvaluating(): void {
  useDesigner.subscribe((state, earlier) => {
    if (state.analysis === earlier.analysis) return;
    clearTimeout(timer);
    timer = window.setTimeout(evaluate, debounceMilliseconds);
  });
}
