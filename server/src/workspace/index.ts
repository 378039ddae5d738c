export * from './moved.ts';
export * from './open-package.ts';
export * from './scope.ts';
export * from './workspace.ts';
