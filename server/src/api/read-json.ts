import express, { type RequestHandler } from 'express';
import { StatusError, UserError } from '../user-error.ts';

/** An import sends a whole project in one request, a third larger than its files. */
const limitMegabytes = 256;
const limit = limitMegabytes * 2 ** 20;

const parse = express.json({ limit });

const tooLarge = (): StatusError =>
  new StatusError(
    413,
    `A request may hold ${limitMegabytes} MB at most. Send it in parts, or use the millrace command.`,
  );

export const readJson: RequestHandler = (request, response, next) => {
  // The parser would wait for the whole body before it refused.
  if (request.is('json') && Number(request.headers['content-length']) > limit) throw tooLarge();
  parse(request, response, (error?: unknown) => {
    const { type } = (error ?? {}) as { type?: string };
    if (type === 'entity.too.large') return next(tooLarge());
    // The parser's own message quotes the body, which may hold a password.
    next(type === 'entity.parse.failed' ? new UserError('The request is not valid JSON.') : error);
  });
};
