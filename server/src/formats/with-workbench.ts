import type { Workbench } from '../engine/workbench.ts';

/** A small workbench for looking at a file. DuckDB is loaded only now, since most descriptions do without it. */
export async function withWorkbench<Result>(use: (workbench: Workbench) => Promise<Result>): Promise<Result> {
  const { openWorkbench } = await import('../engine/open-workbench.ts');
  const workbench = await openWorkbench({ memoryLimit: '1GB' });
  try {
    return await use(workbench);
  } finally {
    await workbench.close();
  }
}
