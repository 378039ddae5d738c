export * from './common.ts';
export * from './connection.ts';
