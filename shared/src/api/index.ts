export * from './connections.ts';
export * from './files.ts';
export * from './generator.ts';
export * from './packages.ts';
export * from './previews.ts';
export * from './route.ts';
export * from './runs.ts';
export * from './workspace.ts';
