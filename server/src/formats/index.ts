export { describeFile } from './describe.ts';
export * from './file-format.ts';
export { expandPattern, targetPathOf, wildcard } from './paths.ts';
export { formatOf } from './registry.ts';
