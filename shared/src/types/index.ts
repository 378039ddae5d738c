export * from './code-pages.ts';
export * from './data-type.ts';
export * from './fit.ts';
export * from './kinds.ts';
export * from './limits.ts';
export * from './locales.ts';
export * from './values.ts';
export * from './widen.ts';
