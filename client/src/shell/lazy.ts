import { lazy } from 'react';

const editors = (): Promise<typeof import('../editor/index.ts')> => import('../editor/index.ts');
const taskEditors = (): Promise<typeof import('../control/editor/index.ts')> => import('../control/editor/index.ts');
const results = (): Promise<typeof import('../panels/results.ts')> => import('../panels/results.ts');

/** The editors and the panels for results load once a package has been drawn, and so do not hold it up. */
export function preloadEditors(): void {
  // If the server has gone away, that is said where one is first wanted.
  requestAnimationFrame(() => setTimeout(() => Promise.allSettled([editors(), results()]), 100));
}

export const AdvancedEditor = lazy(async () => ({ default: (await editors()).AdvancedEditor }));
export const ConnectionsPanel = lazy(async () => ({ default: (await editors()).ConnectionsPanel }));
export const VariablesPanel = lazy(async () => ({ default: (await editors()).VariablesPanel }));
export const ControlEditor = lazy(async () => ({ default: (await taskEditors()).ControlEditor }));
export const PreviewPanel = lazy(async () => ({ default: (await results()).PreviewPanel }));
export const RunsPanel = lazy(async () => ({ default: (await results()).RunsPanel }));
export const Wizard = lazy(async () => ({ default: (await import('../generator/wizard.tsx')).Wizard }));
