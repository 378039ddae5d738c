export * from './layouts.ts';
