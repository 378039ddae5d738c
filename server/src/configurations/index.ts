export { configureAhead } from './callee.ts';
export { configure, configureOrThrow, refusalAmong, warningsAmong } from './configure.ts';
export { configuredConnection } from './connection.ts';
export type { Configured, ConfigureOptions } from './open.ts';
export { configureRequest } from './run.ts';
export { secretsOf } from './secrets.ts';
