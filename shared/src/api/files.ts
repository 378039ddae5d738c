import * as z from 'zod';
import { descriptionSchema, questionSchema } from '../metadata/index.ts';
import { nothing, packageFile, route } from './route.ts';

/** A data file's path within the workspace, with forward slashes. */
const path = z.string().min(1);

const filePreviewSchema = z.object({
  description: descriptionSchema,
  /** Canonical text. A value that does not fit its column's type is given as the file spells it. */
  rows: z.array(z.array(z.string().nullable())),
  /** Why a run would fail on some of these rows, or redirect them. */
  problems: z.array(z.object({ row: z.number(), message: z.string() })),
});
export type FilePreview = z.infer<typeof filePreviewSchema>;

export const fileRoutes = {
  list: route('GET', '/files', nothing, z.object({ files: z.array(z.object({ path, bytes: z.number() })) })),
  /** The first rows of a file, as a source with this question would read them. */
  preview: route(
    'POST',
    '/file/preview',
    z.object({ file: packageFile.optional(), question: questionSchema }),
    filePreviewSchema,
  ),
};

export const uploadLimitMegabytes = 2048;
export const uploadTooLarge = (megabytes: number): string =>
  `An upload may have ${megabytes} MB at most. Copy a larger file into the workspace's folder.`;

/** POST one multipart field named `file`. It goes into `uploads/`, under a free name. The answer is an `uploadedSchema`. */
export const uploadPath = '/file/upload';
/** `componentKind` is the source that reads such a file, if there is one. */
export const uploadedSchema = z.object({ path, componentKind: z.string().optional() });

/** GET, with `?path=`. */
export const downloadPath = '/file/download';
