export * from './search.ts';
export * from './trace.ts';
export type { Use } from './uses.ts';
