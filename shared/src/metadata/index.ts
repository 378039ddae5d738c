export * from './description.ts';
export * from './subject.ts';
