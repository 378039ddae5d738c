export { LineageOverlay } from './overlay.tsx';
export { findUsages, lineageCommands, UsageSearch } from './search.tsx';
export { traceColumn } from './traced.ts';
