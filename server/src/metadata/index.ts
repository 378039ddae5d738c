export * from './describer.ts';
export * from './validate-package.ts';
