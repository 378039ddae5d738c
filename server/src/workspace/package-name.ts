import { posix } from 'node:path';

export const packageNameOf = (file: string): string => posix.basename(file).replace(/(\.mill)?\.[^.]*$/, '');
