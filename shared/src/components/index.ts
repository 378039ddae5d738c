export * from './definition.ts';
export * from './placeholder.ts';
export * from './registry.ts';
export * from './ssis-behaviour.ts';
export * from './worksheet.ts';
