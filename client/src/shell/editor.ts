import { lazy } from 'react';

/** The editors are most of the client's code. They load beside the first paint, and do not hold it up. */
const editors = import('../editor/index.ts');

export const AdvancedEditor = lazy(async () => ({ default: (await editors).AdvancedEditor }));
export const ConnectionsPanel = lazy(async () => ({ default: (await editors).ConnectionsPanel }));
export const VariablesPanel = lazy(async () => ({ default: (await editors).VariablesPanel }));
export const ControlEditor = lazy(async () => ({
  default: (await import('../control/editor/index.ts')).ControlEditor,
}));
