import type { ErrorRequestHandler } from 'express';
import { messageOf, StatusError, UserError } from '../user-error.ts';

export const requestLimitMegabytes = 64;

function refusalFor(error: unknown): { status: number; message: string } | undefined {
  if (error instanceof UserError)
    return { status: error instanceof StatusError ? error.status : 400, message: error.message };
  const { type } = error as { type?: string };
  if (type === 'entity.too.large')
    return { status: 413, message: `A request may hold ${requestLimitMegabytes} MB at most.` };
  // The parser's own message quotes the body, which may hold a password.
  return type === 'entity.parse.failed' ? { status: 400, message: 'The request is not valid JSON.' } : undefined;
}

export const answerErrors: ErrorRequestHandler = (error, request, response, next) => {
  if (response.headersSent) return next(error);
  const refusal = refusalFor(error);
  if (!refusal && !request.socket.destroyed) console.error(error);
  response.status(refusal?.status ?? 500).json({ error: refusal?.message ?? `The server failed: ${messageOf(error)}` });
};
