import { constants } from 'node:fs';
import { copyFile, mkdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, parse, relative } from 'node:path';
import { downloadPath, fileRoutes, uploadLimitMegabytes, uploadPath, uploadTooLarge } from '@millrace/shared/api';
import { formatOfFile } from '@millrace/shared/components/files';
import { packageExtension } from '@millrace/shared/document';
import { type Request, type Response, Router } from 'express';
import multer from 'multer';
import { glob } from 'tinyglobby';
import { inNaturalOrder } from '../natural-order.ts';
import { messageOf, StatusError, UserError } from '../user-error.ts';
import { workspaceFile } from '../workspace/document-files.ts';
import { accessFor, type Workspace } from '../workspace/index.ts';
import { handle } from './handle.ts';

const uploadFolder = 'uploads';
const previewRows = 100;

async function listFiles({ root }: Workspace): Promise<{ path: string; bytes: number }[]> {
  const ignore = ['**/node_modules/**', `**/*${packageExtension}`, workspaceFile];
  const paths = await glob('**/*', { cwd: root, ignore, followSymbolicLinks: false });
  paths.sort(inNaturalOrder);
  const found = await Promise.all(paths.map((path) => stat(join(root, path)).catch(() => undefined)));
  return paths.flatMap((path, index) => (found[index] ? [{ path, bytes: found[index].size }] : []));
}

/** Room for the headers and boundaries around an uploaded file. */
const envelopeBytes = 4096;

function receive(request: Request, response: Response, megabytes: number): Promise<Express.Multer.File> {
  const limits = { fileSize: Math.floor(megabytes * 2 ** 20), files: 1, fields: 16 };
  const tooLarge = new StatusError(413, uploadTooLarge(megabytes));
  if (Number(request.headers['content-length']) > limits.fileSize + envelopeBytes) throw tooLarge;
  const accept = multer({ dest: tmpdir(), limits, defParamCharset: 'utf8' }).single('file');
  return new Promise((resolve, reject) => {
    accept(request, response, (error: unknown) => {
      if (!error && request.file) return resolve(request.file);
      if (error instanceof multer.MulterError && error.code === 'LIMIT_FILE_SIZE') return reject(tooLarge);
      reject(new UserError(`The upload failed: ${error ? messageOf(error) : 'it has no field named file'}.`));
    });
  });
}

/** Copies a file into the upload folder as `orders.csv`, or else as the first free one of `orders 2.csv`… */
async function keep(workspace: Workspace, received: string, wantedName: string): Promise<string> {
  const { name, ext } = parse(wantedName.replace(/^\.|[\p{Cc}<>:"/\\|?*]/gu, '_'));
  await mkdir(workspace.resolve(uploadFolder), { recursive: true });
  for (let copy = 1; ; copy++) {
    const path = `${uploadFolder}/${name}${copy === 1 ? '' : ` ${copy}`}${ext}`;
    try {
      await copyFile(received, workspace.resolve(path), constants.COPYFILE_EXCL);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

export function fileRouter(workspace: Workspace, megabytes = uploadLimitMegabytes): Router {
  const router = Router();

  handle(router, fileRoutes.list, async () => ({ files: await listFiles(workspace) }));

  handle(router, fileRoutes.preview, async ({ file, question: { connection, subject } }) => {
    if (subject.kind !== 'file') throw new UserError('Only a file can be previewed here.');
    const { previewFile } = await import('../formats/preview.ts');
    return previewFile(connection, subject, accessFor(workspace.scopeFor(file)), previewRows);
  });

  router.post(uploadPath, async (request, response) => {
    const received = await receive(request, response, megabytes);
    const path = await keep(workspace, received.path, received.originalname).finally(() => rm(received.path));
    response.json({ path, componentKind: formatOfFile(path)?.kind });
  });

  router.get(downloadPath, async (request, response) => {
    const path = String(request.query.path ?? '');
    const real = relative(workspace.root, workspace.resolve(path));
    const isHidden = /(^|[\\/])\./.test(real);
    const found = await stat(join(workspace.root, real)).catch(() => undefined);
    if (isHidden || !found?.isFile())
      throw new StatusError(404, `There is no file ${path}. Run the package that writes it.`);
    response.download(real, parse(real).base, { root: workspace.root });
  });

  return router;
}
