export { cacheColumns } from './contents.ts';
export { cacheSource } from './source.ts';
export { cacheTransform } from './transform.ts';
