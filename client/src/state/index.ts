export * from './api.ts';
export { edit, redoEdit, tryEdit, undoEdit } from './edit.ts';
export { loadFiles, uploadFile, useFiles } from './files.ts';
export { refreshMetadata, revalidate } from './questions.ts';
export * from './selection.ts';
export { shownFlow, useComponentAnalysis, useDesigner, useDocument, useIsRefreshing } from './store.ts';
export { saveWorkspace, useWorkspace } from './workspace.ts';
