export { addFileSource, deleteSelection, fitFlow, selectAll, soleComponent, tidyLayout } from './actions.ts';
export { Canvas } from './canvas.tsx';
export * from './dialogs.tsx';
export { dragProps } from './dropping.ts';
export { allTools, applyTool, type Tool } from './tools.ts';
