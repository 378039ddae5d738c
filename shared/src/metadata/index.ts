export * from './description.ts';
export * from './drift.ts';
export * from './subject.ts';
