export * from './arrange.ts';
export * from './control-flow.ts';
export * from './flow.ts';
export * from './measures.ts';
export { boundsAround, overlaps, type Rect } from './rects.ts';
export * from './room.ts';
