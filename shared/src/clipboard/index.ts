export { type Clipping, readClipping } from './clipping.ts';
export { copy } from './copy.ts';
export { paste } from './paste.ts';
export { folderOf, rebasePath } from './file-paths.ts';
