import type { ErrorRequestHandler } from 'express';
import { messageOf, StatusError, UserError } from '../user-error.ts';

function refusalFor(error: unknown): { status: number; message: string } | undefined {
  if (error instanceof UserError)
    return { status: error instanceof StatusError ? error.status : 400, message: error.message };
  const { status = 500 } = error as { status?: number };
  return status < 500 ? { status, message: `The request cannot be read: ${messageOf(error)}.` } : undefined;
}

export const answerErrors: ErrorRequestHandler = (error, request, response, next) => {
  if (response.headersSent) return next(error);
  const refusal = refusalFor(error);
  if (!refusal && !request.socket.destroyed) console.error(error);
  response.status(refusal?.status ?? 500).json({ error: refusal?.message ?? `The server failed: ${messageOf(error)}` });
};
