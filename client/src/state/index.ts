export * from './api.ts';
export { useDrafts } from './drafts.ts';
export { edit, redoEdit, tryEdit, undoEdit } from './edit.ts';
export * from './files.ts';
export { allowHosts, allowTypedHosts, useHosts } from './hosts.ts';
export * from './lighting.ts';
export { canvasInAddress, followLocation } from './location.ts';
export * from './lost-rows.ts';
export * from './packages.ts';
export { isBeingRead, refreshMetadata, revalidate } from './questions.ts';
export * from './runs.ts';
export * from './runs-starting.ts';
export { type Conflict, keepMine, saveNow, takeTheirs, useSaving } from './saving.ts';
export * from './selection.ts';
export * from './start.ts';
export {
  type DesignerState,
  shownFlow,
  thePackage,
  useComponentAnalysis,
  useDesigner,
  useDocument,
  useIsRefreshing,
} from './store.ts';
export * from './use-request.ts';
export * from './view.ts';
export { loadWorkspace, saveShared, useWorkspace } from './workspace.ts';
