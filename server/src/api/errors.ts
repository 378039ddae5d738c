import type { ErrorRequestHandler } from 'express';
import { messageOf, StatusError, UserError } from '../user-error.ts';

/** An import sends a whole project in one request, a third larger than its files. */
export const requestLimitMegabytes = 256;

function refusalFor(error: unknown): { status: number; message: string } | undefined {
  if (error instanceof UserError)
    return { status: error instanceof StatusError ? error.status : 400, message: error.message };
  const { type, status = 500 } = error as { type?: string; status?: number };
  if (type === 'entity.too.large')
    return {
      status,
      message: `A request may hold ${requestLimitMegabytes} MB at most. Send it in parts, or use the millrace command.`,
    };
  // The parser's own message quotes the body, which may hold a password.
  if (type === 'entity.parse.failed') return { status, message: 'The request is not valid JSON.' };
  return status < 500 ? { status, message: `The request cannot be read: ${messageOf(error)}.` } : undefined;
}

export const answerErrors: ErrorRequestHandler = (error, request, response, next) => {
  if (response.headersSent) return next(error);
  const refusal = refusalFor(error);
  if (!refusal && !request.socket.destroyed) console.error(error);
  response.status(refusal?.status ?? 500).json({ error: refusal?.message ?? `The server failed: ${messageOf(error)}` });
};
