export * from './lines.ts';
export * from './log-page.ts';
export * from './span.ts';
export * from './timeline-fold.ts';
