export * from './definition.ts';
export * from './placeholder.ts';
export * from './registry.ts';
export * from './worksheet.ts';
