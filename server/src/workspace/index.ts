export { privateFolder } from './confine.ts';
export * from './open-package.ts';
export { ensurePrivateFolder } from './private-files.ts';
export * from './scope.ts';
export * from './workspace.ts';
