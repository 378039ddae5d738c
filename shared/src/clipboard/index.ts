export { type Clipping, readClipping } from './clipping.ts';
export { copy } from './copy.ts';
export { folderOf, rebasePath } from './file-paths.ts';
export { paste } from './paste.ts';
