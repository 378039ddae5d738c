export * from './files.tsx';
export * from './notifications.tsx';
export * from './problems.tsx';
export * from './run-questions.tsx';
export { onFirstClick, RunChip } from './run-state.tsx';
export * from './toolbox.tsx';
