import type { Route } from '@millrace/shared/api';
import { isNestedTooDeeply, nestingLimits } from '@millrace/shared/document';
import type { Router } from 'express';
import type * as z from 'zod';
import { UserError } from '../user-error.ts';

/** Serves a route. The signal fires if the client goes away first. A `UserError` becomes a 400 with its message. */
export function handle<Request extends z.ZodType, Response extends z.ZodType>(
  router: Router,
  route: Route<Request, Response>,
  handler: (request: z.output<Request>, signal: AbortSignal) => Promise<z.input<Response>> | z.input<Response>,
): void {
  const method = route.method.toLowerCase() as Lowercase<Route['method']>;
  router[method](route.path, async (request, response) => {
    if (isNestedTooDeeply(request.body))
      throw new UserError(`The request is nested more than ${nestingLimits.json} deep. Flatten it.`);
    const parsed = route.request.safeParse(method === 'get' ? request.query : (request.body ?? {}));
    if (!parsed.success) {
      const causes = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${message} at /${path.join('/')}`);
      throw new UserError(`The request is malformed. ${causes.join('. ')}.`);
    }
    const abandonment = new AbortController();
    response.on('close', () => response.writableEnded || abandonment.abort());
    response.json(await handler(parsed.data, abandonment.signal));
  });
}
