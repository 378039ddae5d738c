import { z } from 'zod';
import { descriptionSchema, questionSchema } from '../metadata/index.ts';
import { nothing, packageFile, route } from './route.ts';

/** A data file's path within the workspace, with forward slashes. */
const path = z.string().min(1);

export const fileRoutes = {
  list: route('GET', '/files', nothing, z.object({ files: z.array(z.object({ path, bytes: z.number() })) })),
  /** The first rows of a file, as a source with this question would read them. */
  preview: route(
    'POST',
    '/file/preview',
    z.object({ file: packageFile.optional(), question: questionSchema }),
    z.object({ description: descriptionSchema, rows: z.array(z.array(z.string().nullable())) }),
  ),
};

/** POST one multipart field named `file`. The answer is an `uploadedSchema`. */
export const uploadPath = '/file/upload';
/** `componentKind` is the source that reads such a file, if there is one. */
export const uploadedSchema = z.object({ path, componentKind: z.string().optional() });

/** GET, with `?path=`. */
export const downloadPath = '/file/download';
